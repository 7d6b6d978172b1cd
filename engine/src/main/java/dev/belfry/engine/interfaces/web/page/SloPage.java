package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How one freshness objective was kept, day by day.
 *
 * @param days their names, oldest first
 * @param groupings the pipelines added up by source, and by each name of their key
 * @param matching how many pipelines match the search, which may be more than are added up
 */
public record SloPage(
        Choice choice,
        String span,
        List<String> days,
        Row total,
        List<Grouping> groupings,
        Paged<Row> pipelines,
        int matching) {
    public static final List<String> SPANS = List.of("7d", "30d", "90d");

    private static final int MOST_PIPELINES = 20_000;
    private static final int PIPELINES_A_PAGE = 25;
    private static final int MOST_GROUPS = 15;
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm", Locale.ENGLISH);
    private static final Comparator<Row> WORST_FIRST = Comparator.comparing(
                    (Row row) -> !row.sum().missed())
            .thenComparingDouble(row -> row.sum().share())
            .thenComparing(Row::label);

    /**
     * @param missed whether some pipeline missed the objective
     * @param partial whether some pipeline's day was not judged to its end
     * @param stale when one pipeline's data was stale, in words
     */
    public record Cell(long sampled, long good, long lateRuns, boolean missed, boolean partial, String stale) {
        static final Cell NONE = new Cell(0, 0, 0, false, false, "");

        Cell plus(Cell other) {
            return new Cell(
                    sampled + other.sampled,
                    good + other.good,
                    lateRuns + other.lateRuns,
                    missed || other.missed,
                    partial || other.partial,
                    "");
        }

        public double share() {
            return sampled == 0 ? 1 : (double) good / sampled;
        }

        public String look() {
            if (sampled == 0 || missed) {
                return missed ? "missed" : "none";
            }
            return good == sampled ? "perfect" : "met";
        }

        public String words() {
            return sampled == 0
                    ? "no data"
                    : (missed ? "missed, " : "") + Show.percent(share()) + " fresh, "
                            + Words.count(lateRuns, "late run")
                            + (partial ? ", over the part of the day that was judged" : "") + stale;
        }
    }

    /** @param cells one for each day */
    public record Row(String label, @Nullable String link, List<Cell> cells, Cell sum) {
        Row(String label, @Nullable String link, List<Cell> cells) {
            this(label, link, cells, cells.stream().reduce(Cell.NONE, Cell::plus));
        }

        static Row of(String label, List<Row> rows, int days) {
            Cell[] cells = new Cell[days];
            Arrays.fill(cells, Cell.NONE);
            rows.forEach(row -> Arrays.setAll(cells, day -> cells[day].plus(row.cells.get(day))));
            return new Row(label, null, List.of(cells));
        }

        public long daysMissed() {
            return cells.stream().filter(Cell::missed).count();
        }

        /** For those who cannot see the cells. */
        public String missedIn(List<String> days) {
            return daysMissed() == 0
                    ? "No day missed"
                    : IntStream.range(0, cells.size())
                            .filter(day -> cells.get(day).missed())
                            .mapToObj(days::get)
                            .collect(Collectors.joining(", ", "Missed on ", ""));
        }

        public long mostLateRuns() {
            return cells.stream().mapToLong(Cell::lateRuns).max().orElse(0);
        }
    }

    public record Grouping(String name, List<Row> rows, int groups) {}

    public static SloPage of(Views views, ChartViews charts, Frame frame) {
        Choice choice = Choice.of(views, Slo.class, frame);
        Monitor monitor = choice.monitor();
        ZoneId zone = monitor == null ? frame.zone() : monitor.timezone();
        String span = frame.choice("span", SPANS, "30d");
        LocalDate tomorrow = LocalDate.ofInstant(frame.now(), zone).plusDays(1);
        List<LocalDate> days = tomorrow.minusDays(Durations.parse(span).toDays())
                .datesUntil(tomorrow)
                .toList();
        long[] starts = days.stream()
                .mapToLong(day -> day.atStartOfDay(zone).toEpochSecond())
                .toArray();
        String name = monitor == null ? "" : monitor.name();

        List<String> ids = charts.keys(name, new Search(frame.param("q"))::matchesKey);
        List<Trace> traces = charts.traces(ids.subList(0, Math.min(ids.size(), MOST_PIPELINES)));
        List<Row> rows = traces.stream()
                .map(trace -> new Row(
                        Show.label(trace.key(), trace.source(), choice.manySources()),
                        Links.alert(name, trace.id()),
                        cells(trace, starts, zone)))
                .toList();
        return new SloPage(
                choice,
                span,
                days.stream().map(Show::day).toList(),
                Row.of("All", rows, days.size()),
                groupings(traces, rows, days.size()),
                Paged.of(worstFirst(rows), frame, PIPELINES_A_PAGE),
                ids.size() > MOST_PIPELINES ? ids.size() : rows.size());
    }

    /** A grouping says nothing new if it has one group, or one for each pipeline. */
    private static List<Grouping> groupings(List<Trace> traces, List<Row> rows, int days) {
        Map<String, Map<String, List<Row>>> groups = new LinkedHashMap<>();
        for (int i = 0; i < traces.size(); i++) {
            Row row = rows.get(i);
            Key.of("source", traces.get(i).source())
                    .with(traces.get(i).key())
                    .asMap()
                    .forEach((by, value) -> groups.computeIfAbsent(by, unused -> new HashMap<>())
                            .computeIfAbsent(Show.value(value), unused -> new ArrayList<>())
                            .add(row));
        }
        return groups.entrySet().stream()
                .filter(by -> by.getValue().size() > 1 && by.getValue().size() < rows.size())
                .map(by -> grouping(by.getKey(), by.getValue(), days))
                .toList();
    }

    private static Grouping grouping(String name, Map<String, List<Row>> members, int days) {
        List<Row> rows = members.entrySet().stream()
                .map(group -> Row.of(group.getKey(), group.getValue(), days))
                .toList();
        return new Grouping(name, worstFirst(rows).stream().limit(MOST_GROUPS).toList(), rows.size());
    }

    private static List<Row> worstFirst(List<Row> rows) {
        return rows.stream().sorted(WORST_FIRST).toList();
    }

    private static List<Cell> cells(Trace trace, long[] starts, ZoneId zone) {
        List<Cell> cells = new ArrayList<>(Collections.nCopies(starts.length, Cell.NONE));
        for (Point point : trace.points()) {
            Point.Minutes minutes = point.minutes();
            int day = Arrays.binarySearch(starts, point.at());
            if (minutes != null && day >= 0) {
                cells.set(
                        day,
                        new Cell(
                                minutes.sampled(),
                                minutes.good(),
                                minutes.lateRuns(),
                                point.breach(),
                                minutes.partial(),
                                stale(minutes, zone)));
            }
        }
        return cells;
    }

    private static String stale(Point.Minutes minutes, ZoneId zone) {
        List<Point.Stale> stale = minutes.stale();
        if (stale == null) {
            return "";
        }
        LongFunction<String> clock =
                second -> CLOCK.format(Instant.ofEpochSecond(second).atZone(zone));
        return stale.stream()
                .map(each -> clock.apply(each.from()) + " to " + clock.apply(each.to()))
                .collect(Collectors.joining(
                        ", ",
                        stale.size() < Point.MOST_STRETCHES ? ". Stale from " : ". Stale longest from ",
                        " " + Words.zone(zone)));
    }
}
