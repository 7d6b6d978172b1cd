package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.plan.cells.PeriodGrid;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Caches a measure's closed periods. Nothing is read until another period closes or a fresh read is asked for. About
 * once a day all periods are read again, which picks up any backfill.
 *
 * @param freshFrom unless null, the periods from here on must have been read during this evaluation
 * @param quiet unless null, anything read since it began counts as fresh
 * @param replay unless null, the table stays as it is, and periods are read ahead
 */
public record ClosedPeriods(
        @Nullable Instant freshFrom, @Nullable ReadAhead replay, ChangeTokens.@Nullable QuietPeriod quiet)
        implements ReadPolicy {
    public static final int MAX_CELLS = 2_000_000;
    private static final int SHORTEST_STRIDE = 400;
    private static final Duration TRUSTED = Duration.ofHours(20);
    private static final Duration TRUSTED_APPEND_ONLY = Duration.ofDays(7);

    /** Refuses a history of so many keys and periods if it is too large. */
    public static void requireRoom(int keys, long periods) {
        WatchedKeys.requireFewEnough(keys);
        if (keys * periods > MAX_CELLS) {
            throw new IllegalArgumentException(
                    "`by` gives more than %s keys, the limit for %s periods of history each; lengthen `per`, or group by less"
                            .formatted(MAX_CELLS / periods, periods));
        }
    }

    @Override
    public Plan plan(Aggregation wanted, Held held) {
        MonitorTable table = wanted.table();
        Periods periods = ((PeriodGrid) wanted.grid()).periods();
        Span span = wanted.span();
        Instant end = Objects.requireNonNull(span.end());
        Instant heldEnd = Objects.requireNonNull(held.span().end());
        boolean closed = end.isAfter(heldEnd);
        if (held.by() == null || !held.span().contains(span.startMicros()) || (closed && isDueInFull(held, table))) {
            return Plan.afresh(wanted);
        }
        if (closed && replay != null) {
            Instant until = periods.startOf(ahead(wanted, held, replay.until()));
            Span all = new Span(span.start(), until);
            return Plan.keeping(all, wanted.over(wanted.grid(), List.of(new Span(heldEnd, until))), all);
        }
        Instant from = freshFrom == null || replay != null
                ? heldEnd
                : Collections.min(List.of(heldEnd, periods.startOf(freshFrom)));
        boolean fresh = (held.readAt().equals(table.at())
                        || (quiet != null && !held.readAt().isBefore(quiet.since())))
                && held.read().contains(from);
        if (!closed && (fresh || !from.isBefore(end))) {
            return Plan.reuse(held);
        }
        // The cached span keeps its start until the next full read, so that what was derived from it stays valid.
        Span all = held.span().hull(span);
        Span read = new Span(Collections.max(List.of(from, Objects.requireNonNull(all.start()))), all.end());
        return Plan.keeping(all, wanted.over(wanted.grid(), List.of(read)), all);
    }

    /** Full reads are aligned to the clock, so that monitors which share a scan go on sharing it. */
    private boolean isDueInFull(Held held, MonitorTable table) {
        long trusted = (table.which().appendOnly() ? TRUSTED_APPEND_ONLY : TRUSTED).toSeconds();
        return replay == null
                && table.at().getEpochSecond() / trusted != held.wholeAt().getEpochSecond() / trusted;
    }

    /** How far to read ahead. It leaves room in the limit on cells for more keys to appear. */
    private static Instant ahead(Aggregation wanted, Held held, Instant until) {
        long needed = wanted.grid().cellsPerKey(wanted.span());
        long room = Long.highestOneBit(
                        MAX_CELLS / 2 / Math.max(1, held.cells().keys().size()))
                - needed;
        long stride = Math.max(0, Math.min(room, Math.max(needed, SHORTEST_STRIDE)));
        Instant end = Objects.requireNonNull(wanted.span().end());
        Instant far = end.plus(((PeriodGrid) wanted.grid()).periods().length().multipliedBy(stride));
        return Collections.max(List.of(end, Collections.min(List.of(far, until))));
    }
}
