package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.lineage.Edges;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The lineage around one table, laid out in columns from upstream on the left to dashboards on the right. What is in
 * trouble, and what lies between it and that table, comes first in each column.
 */
public record Diagram(int width, int height, List<Box> boxes, List<Line> lines, String summary) {
    public static final int BOX_WIDTH = 168;
    public static final int BOX_HEIGHT = 40;
    private static final int COLUMN = BOX_WIDTH + 40;
    private static final int ROW = BOX_HEIGHT + 10;
    private static final int MOST_ROWS = 6;
    private static final int USUAL_STEPS = 2;
    private static final int MOST_STEPS_TO_TROUBLE = 6;
    private static final int LONGEST_LABEL = 22;

    /** @param style its CSS classes */
    public record Box(
            int x,
            int y,
            String name,
            String note,
            String title,
            String style,
            @Nullable String link) {}

    public record Line(String path, boolean troubled) {}

    public static Diagram of(String source, Graph.Node start, Set<Graph.Node> troubled) {
        return new Layout(source, start, troubled).diagram();
    }

    /** Null unless lineage knows the table of this key, or for an empty key that of the monitor. */
    static @Nullable Diagram of(Views views, @Nullable Monitor monitor, Key key) {
        Lineage lineage = monitor == null ? null : views.monitors().lineage(monitor.source());
        return monitor == null || lineage == null
                ? null
                : lineage.tableOf(monitor, key)
                        .map(table ->
                                of(monitor.source(), table, views.visibility().troubledTables(monitor.source())))
                        .orElse(null);
    }

    /** @param shows a table, a dashboard, or the number of those that are left out */
    private record Cell(Object shows, int x, int y) {}

    private static final class Layout {
        private final String source;
        private final Graph.Node start;
        private final Set<Graph.Node> troubled;
        private final List<Graph.Reached> upstream;
        private final List<Graph.Reached> downstream;
        private final Set<Graph.Node> onTroubledPath = new HashSet<>();
        private final Set<Graph.Node> placed = new HashSet<>();

        Layout(String source, Graph.Node start, Set<Graph.Node> troubled) {
            this.source = source;
            this.start = start;
            this.troubled = troubled;
            this.upstream = Graph.reach(start, Graph.Node::upstream);
            this.downstream = Graph.reach(start, Graph.Node::downstream);
            markPaths(upstream);
            markPaths(downstream);
            placed.add(start);
        }

        private void markPaths(List<Graph.Reached> nearestFirst) {
            for (int i = nearestFirst.size() - 1; i >= 0; i--) {
                Graph.Reached reached = nearestFirst.get(i);
                if (troubled.contains(reached.node()) || onTroubledPath.contains(reached.node())) {
                    onTroubledPath.addAll(List.of(reached.node(), reached.through()));
                }
            }
        }

        Diagram diagram() {
            List<List<Object>> columns = new ArrayList<>();
            columns(upstream, MOST_STEPS_TO_TROUBLE).forEach(column -> columns.add(0, column));
            columns.add(List.of(start));
            columns.addAll(columns(downstream, USUAL_STEPS));
            List<Edges.Dashboard> dashboards = Graph.dashboardsBehind(start);
            if (!dashboards.isEmpty()) {
                columns.add(cut(dashboards));
            }
            int rows = columns.stream().mapToInt(List::size).max().orElse(1);
            List<Cell> cells = new ArrayList<>();
            for (int column = 0; column < columns.size(); column++) {
                List<Object> items = columns.get(column);
                for (int row = 0; row < items.size(); row++) {
                    cells.add(new Cell(
                            items.get(row), 2 + column * COLUMN, 2 + (rows - items.size() + 2 * row) * ROW / 2));
                }
            }
            return new Diagram(
                    (columns.size() - 1) * COLUMN + BOX_WIDTH + 4,
                    (rows - 1) * ROW + BOX_HEIGHT + 4,
                    cells.stream().map(this::box).toList(),
                    lines(cells),
                    count(upstream, "upstream") + "; " + count(downstream, "downstream") + "; "
                            + Words.count(dashboards.size(), "dashboard"));
        }

        /** Past the usual steps, only the way to trouble is drawn. */
        private List<List<Object>> columns(List<Graph.Reached> reached, int mostSteps) {
            List<Graph.Reached> near = reached.stream()
                    .filter(one -> one.steps() <= (onTroubledPath.contains(one.node()) ? mostSteps : USUAL_STEPS))
                    .filter(one -> placed.add(one.node()))
                    .toList();
            return Lists.grouped(near, Graph.Reached::steps).values().stream()
                    .map(step -> cut(step.stream()
                            .map(Graph.Reached::node)
                            .sorted(Comparator.comparing((Graph.Node node) -> !onTroubledPath.contains(node))
                                    .thenComparing(Graph.Node::table))
                            .toList()))
                    .toList();
        }

        private static List<Object> cut(List<?> items) {
            List<Object> shown = new ArrayList<>(items.size() <= MOST_ROWS ? items : items.subList(0, MOST_ROWS - 1));
            if (shown.size() < items.size()) {
                shown.add(items.size() - shown.size());
            }
            return shown;
        }

        private Box box(Cell cell) {
            if (cell.shows() instanceof Graph.Node node) {
                boolean bad = troubled.contains(node);
                String schema =
                        node.table().schema() == null ? "" : node.table().schema();
                return new Box(
                        cell.x(),
                        cell.y(),
                        label(node.table().name()),
                        bad
                                ? Words.shortened(schema, 12) + (schema.isEmpty() ? "" : ", ") + "in trouble"
                                : label(schema),
                        node.toString(),
                        (bad ? "troubled" : "") + (node.equals(start) ? " start" : ""),
                        Links.table(source, node.table()));
            } else if (cell.shows() instanceof Edges.Dashboard dashboard) {
                String url = dashboard.url();
                return new Box(
                        cell.x(),
                        cell.y(),
                        label(dashboard.name()),
                        "dashboard",
                        dashboard.name(),
                        "dashboard",
                        url != null && url.matches("https?://\\S+") ? url : null);
            }
            return new Box(cell.x(), cell.y(), "and " + cell.shows() + " more", "", "", "more", null);
        }

        private List<Line> lines(List<Cell> cells) {
            Map<Object, Cell> places = new HashMap<>();
            cells.forEach(cell -> places.put(cell.shows(), cell));
            List<Line> lines = new ArrayList<>();
            for (Cell from : cells) {
                if (from.shows() instanceof Graph.Node node) {
                    addLines(lines, from, node.downstream(), places, next -> isMarked(node) && isMarked(next));
                    addLines(lines, from, node.dashboards(), places, dashboard -> troubled.contains(node));
                }
            }
            lines.sort(Comparator.comparing(Line::troubled));
            return lines;
        }

        private boolean isMarked(Graph.Node node) {
            return onTroubledPath.contains(node);
        }

        private static <T> void addLines(
                List<Line> lines,
                Cell from,
                Collection<T> ends,
                Map<Object, Cell> places,
                Function<T, Boolean> marked) {
            for (T end : ends) {
                Cell to = places.get(end);
                if (to != null && to.x() > from.x()) {
                    int left = from.x() + BOX_WIDTH;
                    int y = from.y() + BOX_HEIGHT / 2;
                    int bend = to.x() - (COLUMN - BOX_WIDTH) / 2;
                    int endY = to.y() + BOX_HEIGHT / 2;
                    lines.add(new Line(
                            "M%s %sC%s %s %s %s %s %s".formatted(left, y, bend, y, bend, endY, to.x(), endY),
                            marked.apply(end)));
                }
            }
        }

        private String count(List<Graph.Reached> tables, String direction) {
            long bad =
                    tables.stream().filter(one -> troubled.contains(one.node())).count();
            return Words.count(tables.size(), "table") + " " + direction + (bad == 0 ? "" : ", " + bad + " in trouble");
        }

        private static String label(String name) {
            return Words.shortened(name, LONGEST_LABEL);
        }
    }
}
