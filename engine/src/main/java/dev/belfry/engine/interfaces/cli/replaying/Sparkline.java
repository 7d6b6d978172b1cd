package dev.belfry.engine.interfaces.cli.replaying;

import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.alerting.replay.Outcome.Firing;
import dev.belfry.engine.alerting.replay.Outcome.Point;
import dev.belfry.engine.alerting.replay.Outcome.Series;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One monitor's backtest in three lines: the values of the key with the most incidents, and when that key was firing. */
final class Sparkline {
    private static final int WIDTH = 72;
    private static final String BARS = "▁▂▃▄▅▆▇█";

    private Sparkline() {}

    /** Empty if the monitor never had a value. */
    static List<String> lines(Outcome outcome) {
        Map<Key, Long> incidents =
                outcome.incidents().stream().collect(Collectors.groupingBy(Firing::key, Collectors.counting()));
        return outcome.series().stream()
                .max(Comparator.comparing(series -> incidents.getOrDefault(series.key(), 0L)))
                .map(series -> lines(outcome, series))
                .orElse(List.of());
    }

    private static List<String> lines(Outcome outcome, Series series) {
        if (series.what().matchesRows()) {
            return List.of(series.monitor(), "  firing  " + firing(outcome, incident -> true));
        }
        DoubleSummaryStatistics range = range(series.points());
        Predicate<Firing> ofThisKey = incident ->
                incident.source().equals(series.source()) && incident.key().equals(series.key());
        String key = series.key().isEmpty() ? "" : " [" + series.key() + "]";
        return List.of(
                series.monitor() + key + ": " + spelled(range.getMin(), series.what()) + " to "
                        + spelled(range.getMax(), series.what()),
                "  value   " + values(outcome, series, range),
                "  firing  " + firing(outcome, ofThisKey));
    }

    private static DoubleSummaryStatistics range(List<Point> points) {
        return points.stream()
                .flatMap(point -> Stream.of(point.least(), point.most()))
                .collect(Collectors.summarizingDouble(BigDecimal::doubleValue));
    }

    /** Where a column stands for several values, it shows the one on the side of the limit. */
    private static String values(Outcome outcome, Series series, DoubleSummaryStatistics range) {
        Map<Integer, List<Point>> columns =
                series.points().stream().collect(Collectors.groupingBy(point -> column(outcome, point.at())));
        StringBuilder line = new StringBuilder(" ".repeat(WIDTH));
        columns.forEach((column, points) -> {
            DoubleSummaryStatistics own = range(points);
            double value = points.stream().anyMatch(Sparkline::lowIsWorse) ? own.getMin() : own.getMax();
            double share = (value - range.getMin()) / (range.getMax() - range.getMin());
            line.setCharAt(column, BARS.charAt((int) Math.round(share * (BARS.length() - 1))));
        });
        return line.toString().stripTrailing();
    }

    private static boolean lowIsWorse(Point point) {
        Double low = point.band().low();
        return low != null && (point.band().high() == null || point.least().doubleValue() < low);
    }

    private static String firing(Outcome outcome, Predicate<Firing> shown) {
        char[] line = "·".repeat(WIDTH).toCharArray();
        for (Firing incident : outcome.incidents().stream().filter(shown).toList()) {
            Arrays.fill(line, column(outcome, incident.opened()), column(outcome, outcome.endOf(incident)) + 1, '█');
        }
        return new String(line);
    }

    private static int column(Outcome outcome, Instant at) {
        long length = Duration.between(outcome.from(), outcome.to()).toMillis() + 1;
        return (int) (Math.max(0, Duration.between(outcome.from(), at).toMillis()) * WIDTH / length);
    }

    private static String spelled(double value, Criterion what) {
        return what.unit() == Criterion.Unit.SECONDS
                ? Durations.format(Duration.ofSeconds((long) value))
                : Numbers.rounded(BigDecimal.valueOf(value), null);
    }
}
