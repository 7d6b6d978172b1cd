package dev.belfry.engine.querying.plan.history;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.history.History;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.PeriodValue;
import dev.belfry.engine.querying.plan.measure.Measure;
import dev.belfry.engine.querying.plan.read.Aggregates;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a measure by key and period, and keeps it. While no period closes it sends nothing, unless asked for a fresh
 * look. When one closes it reads that one, and about once a day it reads them all, which takes in any backfill.
 */
final class Measures {
    private static final int MAX_CELLS = 2_000_000;
    private static final int SHORTEST_STRIDE = 400;
    private static final Duration TRUSTED = Duration.ofHours(20);
    private static final Duration TRUSTED_APPEND_ONLY = Duration.ofDays(7);

    /** The periods from {@code freshFrom} on were read at {@code readAt}, and all of them at {@code wholeAt}. */
    private record Kept(History history, Instant wholeAt, Instant readAt, Instant freshFrom) {
        static Kept nothing(HistoryNeed.Measures need, Table table) {
            History empty = new History(need.timeline(need.from()), Map.of(), Set.of(), new BitSet(), false);
            return new Kept(empty, table.at(), table.at(), need.from());
        }

        boolean holds(Instant instant) {
            return !instant.isBefore(history.timeline().start(0)) && instant.isBefore(end());
        }

        Instant end() {
            return history.timeline().start(history.timeline().size());
        }
    }

    private final ReplayHorizon horizon;
    private final MonitorCache<Kept> cache = new MonitorCache<>();

    Measures(ReplayHorizon horizon) {
        this.horizon = horizon;
    }

    History read(HistoryNeed.Measures need, Table table) {
        Kept kept = cache.get(need.monitor());
        if (kept == null || !kept.holds(need.from())) {
            kept = reread(Kept.nothing(need, table), need, table, need.from(), need.until());
        } else if (need.until().isAfter(kept.end())) {
            Instant from = isDueInFull(kept, table) ? need.from() : kept.end();
            kept = reread(kept, need, table, from, readAhead(kept, need, table));
        } else if (need.freshFrom() != null && !horizon.isSettled(table) && !isFresh(kept, need.freshFrom(), table)) {
            kept = reread(kept, need, table, need.freshFrom(), need.until());
        } else {
            return kept.history();
        }
        return cache.put(need.monitor(), kept).history();
    }

    private boolean isDueInFull(Kept kept, Table table) {
        Duration trusted = table.which().appendOnly() ? TRUSTED_APPEND_ONLY : TRUSTED;
        return !horizon.isSettled(table) && table.at().isAfter(kept.wholeAt().plus(trusted));
    }

    private static boolean isFresh(Kept kept, Instant from, Table table) {
        return kept.readAt().equals(table.at()) && !kept.freshFrom().isAfter(from);
    }

    /** Towards the horizon, in strides that leave room for more keys to appear. */
    private Instant readAhead(Kept kept, HistoryNeed.Measures need, Table table) {
        Duration per = need.criterion().per();
        long needed = need.periods();
        long room = MAX_CELLS / 2 / Math.max(1, kept.history().readings().size()) - needed;
        Instant stride =
                need.until().plus(per.multipliedBy(Math.max(0, Math.min(room, Math.max(needed, SHORTEST_STRIDE)))));
        return Collections.min(List.of(stride, horizon.ahead(table, need.until())));
    }

    /** Keeps the periods before {@code from}, and reads the others. */
    private static Kept reread(Kept kept, HistoryNeed.Measures need, Table table, Instant from, Instant until) {
        NumberedPeriods timeline = need.timeline(until);
        int first = Math.max(0, timeline.indexOf(from));
        int dropped = kept.history().timeline().indexOf(timeline.start(0));
        Map<Key, @Nullable PeriodValue[]> readings = new LinkedHashMap<>();
        Set<Key> older = new HashSet<>(kept.history().older());
        kept.history().readings().forEach((key, before) -> {
            if (hasAny(before, 0, dropped)) {
                older.add(key);
            }
            if (hasAny(before, dropped, dropped + first)) {
                System.arraycopy(before, dropped, cells(readings, key, need, timeline), 0, first);
            }
        });
        fill(readings, need, table, timeline, first);
        Set<Key> known = new HashSet<>(older);
        known.addAll(kept.history().readings().keySet());
        older.addAll(older(readings, known, table, timeline));
        History history = new History(
                timeline,
                readings,
                older,
                new Buckets(timeline, table.time()).ambiguousHour(),
                measure(need, table).isAdditive());
        return new Kept(history, first == 0 ? table.at() : kept.wholeAt(), table.at(), timeline.start(first));
    }

    /** Reads the periods from {@code first} on. */
    private static void fill(
            Map<Key, @Nullable PeriodValue[]> readings,
            HistoryNeed.Measures need,
            Table table,
            NumberedPeriods timeline,
            int first) {
        String measure = need.criterion().measure();
        String bucket = new Buckets(timeline, table.time()).sql(table.dialect(), first);
        Span span = new Span(timeline.start(first), timeline.start(timeline.size()));
        List<String> groups =
                Stream.concat(table.keys().stream(), Stream.of(bucket)).toList();
        String sql = Sql.grouped(
                table.dialect().syntax(), groups, List.of(measure(need, table).sql("")), table.rows(span));
        int keys = table.keys().size();
        table.query(sql, (long) WatchedKeys.MAX_KEYS * timeline.size(), row -> {
            long period = Sql.integer(row.value(keys));
            if (period >= first && period < timeline.size()) {
                cells(readings, table.key(row, 0), need, timeline)[(int) period] = new PeriodValue(
                        Aggregates.number(row.value(keys + 1), measure).orElse(null));
            }
        });
    }

    /**
     * The keys that have rows from before the timeline. It takes a wide read, so it is asked only when a key that is
     * not yet known starts with an empty period, which is a miss for an old key and nothing for a new one.
     */
    private static Set<Key> older(
            Map<Key, @Nullable PeriodValue[]> readings, Set<Key> known, Table table, NumberedPeriods timeline) {
        int opening = IntStream.range(0, timeline.size())
                .filter(timeline::counts)
                .findFirst()
                .orElse(0);
        boolean inDoubt = readings.entrySet().stream()
                .anyMatch(each -> !known.contains(each.getKey()) && !hasAny(each.getValue(), 0, opening + 1));
        return inDoubt
                ? EarlierRows.newest(table, new Span(null, timeline.start(0))).keySet()
                : Set.of();
    }

    private static @Nullable PeriodValue[] cells(
            Map<Key, @Nullable PeriodValue[]> readings, Key key, HistoryNeed.Measures need, NumberedPeriods timeline) {
        return readings.computeIfAbsent(key, unused -> {
            WatchedKeys.requireFewEnough(readings.size() + 1);
            if ((readings.size() + 1) * need.periods() > MAX_CELLS) {
                throw new IllegalArgumentException(
                        "`by` gives more than %s keys, the limit for %s periods of history each;"
                                        .formatted(readings.size(), need.periods())
                                + " lengthen `per`, or group by less");
            }
            return new PeriodValue[timeline.size()];
        });
    }

    private static Measure measure(HistoryNeed.Measures need, Table table) {
        return Measure.of(table.dialect().syntax(), need.criterion().measure());
    }

    private static boolean hasAny(@Nullable PeriodValue[] readings, int from, int to) {
        return Arrays.stream(readings, from, to).anyMatch(Objects::nonNull);
    }
}
