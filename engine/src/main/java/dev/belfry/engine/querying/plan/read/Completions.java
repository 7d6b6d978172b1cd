package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.history.Streaks;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.policy.Aggregator;
import dev.belfry.engine.querying.plan.policy.LookBack;
import dev.belfry.engine.querying.plan.policy.Policies;
import dev.belfry.engine.querying.plan.policy.ReadPolicy;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads each key's {@link Streaks}. The database finds the late gaps, so only they and each key's ends come back. */
record Completions(Aggregator aggregator, Policies policies) {
    private static final int MAX_GAPS = 5_000_000;

    /** Keeps each statement's sort small, and well within the source's timeout. */
    private static final Duration SLICE = Duration.ofDays(32);

    void read(Request<HistoryNeed.Completions, Map<Key, Streaks>> request, MonitorTable table, Batch batch) {
        HistoryNeed.Completions need = request.need();
        boolean replay = policies.replayOf(table) != null;
        Instant end = need.through().plus(1, ChronoUnit.MICROS);
        // A replay reads whole slices, which then do for many evaluations.
        Span span =
                replay ? new Span(sliceStart(need.from()), sliceStart(end).plus(SLICE)) : new Span(need.from(), end);
        ReadPolicy policy = replay ? new LookBack(Set.of(), null, Instant.EPOCH, true, null) : ReadPolicy.FRESH;
        readSlices(request, table, batch, policy, span, new ArrayList<>());
    }

    private static Instant sliceStart(Instant time) {
        return Instant.ofEpochSecond(Math.floorDiv(time.getEpochSecond(), SLICE.toSeconds()) * SLICE.toSeconds());
    }

    private void readSlices(
            Request<HistoryNeed.Completions, Map<Key, Streaks>> request,
            MonitorTable table,
            Batch batch,
            ReadPolicy policy,
            Span rest,
            List<Cells> slices) {
        Duration freshness = request.need().freshness();
        TimeColumn time = table.time();
        Instant start = Objects.requireNonNull(rest.start());
        Instant end = Objects.requireNonNull(rest.end());
        // A slice ends where the column's clock changes, so that its times are in order.
        ZoneOffsetTransition change = time.isLocal() ? time.zone().getRules().nextTransition(start) : null;
        Instant cut = Collections.min(List.of(end, start.plus(SLICE), change == null ? end : change.getInstant()));
        Span slice = new Span(start, cut);
        Aggregation wanted = Aggregation.of(
                        table,
                        Aggregation.Kind.TOTALS,
                        slice,
                        table.sql().where(),
                        "MIN(" + time.sql() + ")",
                        Aggregation.newest(table))
                .over(new TimeGrid.Gaps(RegularGrid.of(freshness, Instant.EPOCH, time, start)), List.of(slice))
                .as(request.need().again() ? Statement.Purpose.LATE_ROWS_HOURLY : Statement.Purpose.READ);
        aggregator.cells(request, wanted, policy, batch, (before, held) -> {
            slices.add(held.cells());
            if (slices.stream().mapToLong(Cells::size).sum() > MAX_GAPS) {
                throw new IllegalArgumentException(
                        "there are more than " + Words.count(MAX_GAPS, "late run") + ", which is the limit");
            }
            if (cut.equals(end)) {
                request.answer(held.cells().view(slices, () -> streaks(slices, freshness)));
            } else {
                readSlices(request, table, batch, policy, new Span(cut, end), slices);
            }
        });
    }

    private static Map<Key, Streaks> streaks(List<Cells> slices, Duration freshness) {
        Map<Key, Streaks> all = new LinkedHashMap<>();
        for (Cells cells : slices) {
            cells.forEach((key, cell) -> {
                Streaks streaks = all.computeIfAbsent(key, unused -> new Streaks(freshness));
                long first = micros(cells.value(cell, 0));
                if (cells.value(cell, 2) instanceof Number gap) {
                    streaks.extend(first - gap.longValue());
                }
                streaks.add(first, micros(cells.value(cell, 1)));
            });
        }
        WatchedKeys.requireFewEnough(all.size());
        return all;
    }

    private static long micros(@Nullable Object time) {
        return Span.micros((Instant) Objects.requireNonNull(time));
    }
}
