package dev.belfry.engine.querying.explain;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.criteria.Periodic;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a monitor measured at an instant, and what to compare that with.
 *
 * @param usual to be tried in turn, until one has rows
 * @param periods how many times as long as the judged span each of those is
 */
record Comparison(String measure, Span judged, List<Span> usual, long periods) {
    /** Every key that a baseline grades has this many. */
    private static final int BASELINE_PERIODS = 7;

    static Optional<Comparison> of(Monitor monitor, Instant at) {
        Instant end = at.minus(monitor.which().lag());
        if (monitor.what() instanceof Measure measure) {
            Duration window = measure.window();
            return Optional.of(
                    window == null
                            ? new Comparison(measure.measure(), Span.ALL, List.of(), 1)
                            : new Comparison(
                                    measure.measure(),
                                    new Span(end.minus(window), end),
                                    List.of(new Span(end.minus(window.multipliedBy(2)), end.minus(window))),
                                    1));
        }
        return monitor.what() instanceof Periodic periodic && monitor.which().time() != null
                ? Optional.of(ofPeriods(periodic, new Periods(periodic.per(), monitor.timezone()), end))
                : Optional.empty();
    }

    private static Comparison ofPeriods(Periodic criterion, Periods periods, Instant end) {
        Instant start = previous(periods, periods.startOf(end));
        Span judged = new Span(start, periods.startOf(end));
        if (criterion instanceof Baseline baseline) {
            long count = Math.max(1, Math.min(BASELINE_PERIODS, baseline.span().dividedBy(baseline.per())));
            Instant first = start;
            for (int i = 0; i < count; i++) {
                first = previous(periods, first);
            }
            return new Comparison(criterion.measure(), judged, List.of(new Span(first, start)), count);
        }
        // The same time a week ago, or for a younger table a day ago.
        List<Span> usual = Stream.of(7, 1)
                .map(days -> periods.startOf(
                        start.atZone(periods.zone()).minusDays(days).toInstant()))
                .distinct()
                .map(earlier -> new Span(earlier, periods.endOf(earlier)))
                .toList();
        return new Comparison(criterion.measure(), judged, usual, 1);
    }

    private static Instant previous(Periods periods, Instant start) {
        return periods.startOf(start.minusSeconds(1));
    }
}
