package dev.belfry.engine.interfaces.web.page.figures;

import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.view.ChartViews;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.interfaces.web.page.Links;
import dev.belfry.engine.interfaces.web.page.Paged;
import dev.belfry.engine.interfaces.web.page.Show;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one freshness objective was kept, day by day.
 *
 * @param days their names, oldest first
 * @param groupings the pipelines added up by source, and by each name of their key
 */
public record SloPage(
        Choice<Slo> choice, String span, List<String> days, Row total, List<Grouping> groupings, Paged<Row> pipelines) {
    public static final List<String> SPANS = List.of("7d", "30d", "90d");

    private static final int PIPELINES_A_PAGE = 25;
    private static final int MOST_GROUPS = 15;
    private static final Comparator<SloCell> WORST_FIRST =
            Comparator.comparing((SloCell sum) -> !sum.missed()).thenComparingDouble(SloCell::share);

    /** @param cells one for each day */
    public record Row(String label, @Nullable String link, List<SloCell> cells, SloCell sum) {
        Row(String label, @Nullable String link, List<SloCell> cells) {
            this(label, link, cells, sumOf(cells.stream()));
        }

        public long daysMissed() {
            return cells.stream().filter(SloCell::missed).count();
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
            return cells.stream().mapToLong(SloCell::lateRuns).max().orElse(0);
        }
    }

    /** @param groups how many there are, of which the rows are the worst */
    public record Grouping(String name, List<Row> rows, int groups) {}

    /** All that is held of each pipeline, of which there may be very many. */
    private record Pipeline(String id, String source, Key key, List<SloCell> cells, SloCell sum) {}

    private record Group(String label, List<Pipeline> members, SloCell sum) {
        Group(String label, List<Pipeline> members) {
            this(label, members, sumOf(members.stream().map(Pipeline::sum)));
        }

        Row row(int days) {
            SloCell[] cells = new SloCell[days];
            Arrays.fill(cells, SloCell.NONE);
            members.forEach(member -> Arrays.setAll(cells, day -> cells[day].plus(member.cells.get(day))));
            return new Row(label, null, List.of(cells));
        }
    }

    /** Puts each pipeline's points under their dates, which are those of its own time zone. */
    private record Columns(List<LocalDate> days, ChartViews charts, ZoneId usualZone, Map<ZoneId, long[]> starts) {
        List<SloCell> cells(Trace trace, boolean withStretches) {
            ZoneId zone = charts.monitorOf(trace).map(Monitor::timezone).orElse(usualZone);
            long[] midnights = starts.computeIfAbsent(
                    zone,
                    unused -> days.stream()
                            .mapToLong(day -> day.atStartOfDay(zone).toEpochSecond())
                            .toArray());
            List<SloCell> cells = new ArrayList<>(Collections.nCopies(days.size(), SloCell.NONE));
            for (Point point : trace.points()) {
                int day = Arrays.binarySearch(midnights, point.at());
                if (point.minutes() != null && day >= 0) {
                    cells.set(day, SloCell.of(point.minutes(), point.breach(), withStretches ? zone : null));
                }
            }
            return cells;
        }
    }

    /** Empty if the caller has no monitor with an SLO. */
    public static Optional<SloPage> of(Views views, ChartViews charts, Frame frame) {
        return Choice.of(views, Slo.class, frame).map(choice -> of(choice, charts, frame));
    }

    private static SloPage of(Choice<Slo> choice, ChartViews charts, Frame frame) {
        ZoneId zone = choice.monitor().timezone();
        String span = frame.choice("span", SPANS, "30d");
        LocalDate tomorrow = LocalDate.ofInstant(frame.now(), zone).plusDays(1);
        List<LocalDate> days = tomorrow.minusDays(Durations.parse(span).toDays())
                .datesUntil(tomorrow)
                .toList();
        var columns = new Columns(days, charts, zone, new HashMap<>());
        List<Pipeline> pipelines =
                worstFirst(charts.traces(charts.keys(choice.monitor().name(), frame.search())), columns);
        return new SloPage(
                choice,
                span,
                days.stream().map(Show::day).toList(),
                new Group("All", pipelines).row(days.size()),
                groupings(pipelines, days.size()),
                Paged.of(pipelines, frame, PIPELINES_A_PAGE)
                        .with(shown -> charts.traces(Lists.mapped(shown, Pipeline::id))
                                .map(trace -> new Row(
                                        choice.label(trace),
                                        Links.alert(trace.monitor(), trace.id()),
                                        columns.cells(trace, true)))
                                .toList()));
    }

    private static List<Pipeline> worstFirst(Stream<Trace> traces, Columns columns) {
        // Most days have the same figures as many others, so they share one object.
        Map<SloCell, SloCell> shared = new HashMap<>();
        return traces.map(trace -> {
                    List<SloCell> cells = Lists.mapped(
                            columns.cells(trace, false), cell -> shared.computeIfAbsent(cell, same -> same));
                    return new Pipeline(trace.id(), trace.source(), trace.key(), cells, sumOf(cells.stream()));
                })
                .sorted(Comparator.comparing(Pipeline::sum, WORST_FIRST))
                .toList();
    }

    /** A grouping says nothing new if it has one group, or one for each pipeline. */
    private static List<Grouping> groupings(List<Pipeline> pipelines, int days) {
        Map<String, Map<String, List<Pipeline>>> groups = new LinkedHashMap<>();
        for (Pipeline pipeline : pipelines) {
            Key.of("source", pipeline.source())
                    .with(pipeline.key())
                    .asMap()
                    .forEach((by, value) -> groups.computeIfAbsent(by, unused -> new HashMap<>())
                            .computeIfAbsent(Show.value(value), unused -> new ArrayList<>())
                            .add(pipeline));
        }
        return groups.entrySet().stream()
                .filter(by -> by.getValue().size() > 1 && by.getValue().size() < pipelines.size())
                .map(by -> grouping(by.getKey(), by.getValue(), days))
                .toList();
    }

    private static Grouping grouping(String name, Map<String, List<Pipeline>> members, int days) {
        List<Row> worst = members.entrySet().stream()
                .map(group -> new Group(group.getKey(), group.getValue()))
                .sorted(Comparator.comparing(Group::sum, WORST_FIRST).thenComparing(Group::label))
                .limit(MOST_GROUPS)
                .map(group -> group.row(days))
                .toList();
        return new Grouping(name, worst, members.size());
    }

    private static SloCell sumOf(Stream<SloCell> cells) {
        return cells.reduce(SloCell.NONE, SloCell::plus);
    }
}
