package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.policy.Aggregator;
import dev.belfry.engine.querying.plan.policy.ChangeTokens;
import dev.belfry.engine.querying.plan.policy.Held;
import dev.belfry.engine.querying.plan.policy.Policies;
import dev.belfry.engine.querying.plan.policy.ReadPolicy;
import dev.belfry.engine.querying.plan.policy.Unchanged;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.model.Which;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Learns how late rows come, by counting them in each bucket of time and comparing with the last count. */
record RowLateness(Aggregator aggregator, Policies policies) {
    /** Late rows that make up less than this share of a window are no reason to delay a page. */
    private static final double SHARE = 0.01;

    /** How much further back an hourly look starts than the others, at most. */
    private static final Duration HOURLY_LOOK = Duration.ofHours(2);

    /**
     * @param counted the span that is compared with the next count
     * @param quiet unless null, one read gives the counts for as long as it lasts
     */
    private record BucketCounts(RegularGrid grid, Span counted, ChangeTokens.@Nullable QuietPeriod quiet)
            implements ReadPolicy {
        @Override
        public Plan plan(Aggregation wanted, Held held) {
            if (quiet == null) {
                return Plan.afresh(wanted.over(grid, wanted.spans()));
            }
            if (held.by() instanceof BucketCounts last
                    && quiet.equals(last.quiet)
                    && grid.equals(last.grid)
                    && held.covers(counted)) {
                return Plan.reuse(held);
            }
            Instant start = grid.floor(Objects.requireNonNull(counted.start()).minus(HOURLY_LOOK));
            return Plan.afresh(wanted.over(
                    grid, List.of(new Span(start, wanted.table().at().plus(Unchanged.AHEAD)))));
        }
    }

    void read(Request<Need.Lateness, Duration> request, MonitorTable table, Batch batch) {
        Need.Lateness need = request.need();
        TimeColumn time = table.time();
        Instant start = Objects.requireNonNull(need.span().start());
        if (time.kind() == Column.Kind.DATE
                || (table.sql().readsClock() && !(table.which().from() instanceof Which.Table))
                || !time.steadyUntil(start).isAfter(need.span().end())) {
            request.answer(Duration.ZERO);
            return;
        }
        RegularGrid grid = RegularGrid.of(
                need.precision(), Instant.EPOCH.minus(table.which().lag()), time, start);
        // A condition on the clock lets more rows in as time passes, and they would look late.
        Filter where = table.sql().where();
        Filter counted = table.sql().readsClock() ? new Filter(where.equalities(), List.of(), true) : where;
        Span span = new Span(grid.floor(start), need.span().end());
        Aggregation wanted = Aggregation.of(table, Aggregation.Kind.TOTALS, span, counted, Aggregation.COUNT)
                .by(List.of())
                .as(need.everyRun() ? Statement.Purpose.LATE_ROWS : Statement.Purpose.LATE_ROWS_HOURLY);
        aggregator.buckets(
                request,
                wanted,
                new BucketCounts(grid, wanted.span(), policies.quietPeriodOf(table)),
                batch,
                () -> request.answer(Duration.ZERO),
                (before, now) -> request.answer(
                        before.by() instanceof BucketCounts last && grid.equals(last.grid())
                                ? lateness(
                                        grid,
                                        last.counted(),
                                        counts(before.cells(), last.counted()),
                                        wanted.span(),
                                        counts(now.cells(), wanted.span()),
                                        need.window())
                                : Duration.ZERO));
    }

    /** The age, at the time of the last count, of the oldest rows that were missing from it. */
    private static Duration lateness(
            RegularGrid grid, Span before, Map<Long, Long> old, Span now, Map<Long, Long> counts, Duration window) {
        double inAWindow = counts.values().stream().mapToLong(count -> count).sum()
                * (double) window.toMillis()
                / Objects.requireNonNull(now.length()).toMillis();
        long late = 0;
        for (Map.Entry<Long, Long> bucket : counts.entrySet()) {
            long start = bucket.getKey();
            if (before.contains(start) && start + grid.width() <= before.endMicros()) {
                late += Math.max(0, bucket.getValue() - old.getOrDefault(start, 0L));
                if (late > SHARE * inAWindow) {
                    return Duration.between(Span.instant(start), before.end());
                }
            }
        }
        return Duration.ZERO;
    }

    private static Map<Long, Long> counts(Cells cells, Span span) {
        Map<Long, Long> counts = new LinkedHashMap<>();
        cells.forEach((key, cell) -> counts.put(cells.start(cell), Sql.integer(cells.value(cell, 0))));
        counts.keySet().removeIf(start -> !span.contains(start));
        return counts;
    }
}
