package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.querying.lineage.EdgeOrigin;
import dev.belfry.engine.querying.lineage.Edges;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.yaml.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class LineageCommand implements Subcommand {
    @Parameters(paramLabel = "TABLE", description = "A table or view, as a rule names it.")
    String table = "";

    @Option(names = "--source", paramLabel = "NAME", description = "Optional when only one has lineage.")
    @Nullable
    String source;

    /** @param through the table one step nearer to the one that was asked about */
    record Row(
            String relation,
            int steps,
            String name,
            String through,
            @Nullable String url) {}

    @Override
    public Exit run(Context context) {
        SourceConfig config = chosen(context);
        TableId typed = CommandException.orBadUsage(() -> Names.tableId(config.syntax(), table));
        Graph.Node start = find(
                CommandException.orBadUsage(
                                () -> Lineage.read(config, context.sources().get(config.name()), context.now()))
                        .graph(),
                typed);
        List<Graph.Reached> downstream = sorted(start, Graph.Node::downstream);
        List<Row> rows = new ArrayList<>();
        sorted(start, Graph.Node::upstream).forEach(reached -> rows.add(row("upstream", reached)));
        downstream.forEach(reached -> rows.add(row("downstream", reached)));
        Set<Edges.Dashboard> listed = new HashSet<>();
        addDashboards(rows, listed, start, 1);
        downstream.forEach(reached -> addDashboards(rows, listed, reached.node(), reached.steps() + 1));
        var text = new AlignedTable("RELATION", "STEPS", "NAME", "THROUGH", "URL");
        rows.forEach(row ->
                text.row(row.relation(), row.steps(), row.name(), row.steps() == 1 ? null : row.through(), row.url()));
        context.show(rows, terminal -> terminal.print(text));
        return Exit.FINE;
    }

    private SourceConfig chosen(Context context) {
        List<SourceConfig> withLineage = context.config().readableSources().stream()
                .filter(one -> !EdgeOrigin.of(one.lineage()).isEmpty())
                .toList();
        if (source == null && withLineage.size() == 1) {
            return withLineage.get(0);
        }
        SourceConfig named = Objects.requireNonNull(context.config().sources().get(Selection.source(context, source)));
        if (!withLineage.contains(named)) {
            throw CommandException.badUsage(
                    named.name() + " has no \"lineage\"; add one, such as \"lineage: {catalog: true}\"");
        }
        return named;
    }

    /** A person may leave out any schema, and not only the default one. */
    private Graph.Node find(Graph graph, TableId typed) {
        List<Graph.Node> possible = graph.find(typed)
                .map(List::of)
                .orElseGet(() -> graph.nodes().stream()
                        .filter(node -> node.table().mayBe(typed))
                        .sorted(Comparator.comparing(Graph.Node::table))
                        .toList());
        if (possible.isEmpty()) {
            List<String> known =
                    graph.nodes().stream().map(Graph.Node::toString).toList();
            throw CommandException.badUsage("no lineage is known for it: " + Spelling.unknown("table", table, known));
        } else if (possible.size() > 1) {
            List<String> names =
                    possible.stream().limit(10).map(Graph.Node::toString).toList();
            throw CommandException.badUsage(table + " may be " + String.join(" or ", names));
        }
        return possible.get(0);
    }

    private static List<Graph.Reached> sorted(
            Graph.Node start, Function<Graph.Node, Collection<Graph.Node>> direction) {
        return Graph.reach(start, direction).stream()
                .sorted(Comparator.comparingInt(Graph.Reached::steps)
                        .thenComparing(reached -> reached.node().table()))
                .toList();
    }

    private static Row row(String relation, Graph.Reached reached) {
        return new Row(
                relation,
                reached.steps(),
                reached.node().toString(),
                reached.through().toString(),
                null);
    }

    private static void addDashboards(List<Row> rows, Set<Edges.Dashboard> listed, Graph.Node node, int steps) {
        node.dashboards().stream()
                .filter(listed::add)
                .forEach(one -> rows.add(new Row("dashboard", steps, one.name(), node.toString(), one.url())));
    }
}
