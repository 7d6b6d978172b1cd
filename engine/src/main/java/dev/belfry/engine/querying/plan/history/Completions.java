package dev.belfry.engine.querying.plan.history;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.history.Streaks;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reads each key's {@link Streaks}. The database finds the late gaps, so only they and each key's ends come back. */
final class Completions {
    private static final int MAX_GAPS = 5_000_000;

    /** Keeps each statement's sort small, and well within the source's timeout. */
    private static final Duration SLICE = Duration.ofDays(32);

    private record Kept(Instant from, Instant through, Map<Key, Streaks> streaks) {}

    /** The first and the last rows of one key's streaks within a slice, in any order. */
    private static final class Ends {
        final LongStream.Builder firsts = LongStream.builder();
        final LongStream.Builder lasts = LongStream.builder();
        long newest = Long.MIN_VALUE;
    }

    private final ReplayHorizon horizon;
    private final MonitorCache<Kept> cache = new MonitorCache<>();

    Completions(ReplayHorizon horizon) {
        this.horizon = horizon;
    }

    Map<Key, Streaks> read(HistoryNeed.Completions need, Table table) {
        if (!horizon.isSettled(table)) {
            return read(need, table, need.through());
        }
        Kept kept = cache.get(need.monitor());
        if (kept == null || need.from().isBefore(kept.from()) || need.through().isAfter(kept.through())) {
            Instant through = Collections.min(
                    List.of(horizon.ahead(table, need.through()), need.through().plus(SLICE)));
            kept = cache.put(need.monitor(), new Kept(need.from(), through, read(need, table, through)));
        }
        return kept.streaks();
    }

    private static Map<Key, Streaks> read(HistoryNeed.Completions need, Table table, Instant through) {
        Map<Key, Streaks> streaks = new LinkedHashMap<>();
        TimeColumn time = table.time();
        ZoneId zone = time.kind() == Column.Kind.INSTANT ? ZoneOffset.UTC : time.zone();
        Instant end = through.plus(1, ChronoUnit.MICROS);
        long room = MAX_GAPS;
        for (Instant start = need.from(); start.isBefore(end); ) {
            // A slice ends where the column's clock changes, so one offset turns all its times into instants.
            ZoneOffsetTransition change = zone.getRules().nextTransition(start);
            Instant cut = Collections.min(List.of(end, start.plus(SLICE), change == null ? end : change.getInstant()));
            long offset =
                    TimeUnit.SECONDS.toMicros(zone.getRules().getOffset(start).getTotalSeconds());
            for (Map.Entry<Key, Ends> each :
                    ends(table, new Span(start, cut), need.freshness(), room).entrySet()) {
                room -= append(
                        each.getValue(),
                        offset,
                        streaks.computeIfAbsent(each.getKey(), key -> new Streaks(need.freshness())));
            }
            WatchedKeys.requireFewEnough(streaks.size());
            start = cut;
        }
        return streaks;
    }

    private static Map<Key, Ends> ends(Table table, Span slice, Duration freshness, long maxRows) {
        int keys = table.keys().size();
        Map<Key, Ends> all = new LinkedHashMap<>();
        table.query(sql(table, slice, TimeUnit.MICROSECONDS.convert(freshness)), maxRows, row -> {
            Ends ends = all.computeIfAbsent(table.key(row, 0), key -> new Ends());
            if (row.value(keys) instanceof Number first) {
                ends.firsts.add(first.longValue());
                if (row.value(keys + 1) instanceof Number lastBefore) {
                    ends.lasts.add(lastBefore.longValue());
                }
            }
            ends.newest = Math.max(ends.newest, Sql.integer(row.value(keys + 2)));
        });
        return all;
    }

    private static int append(Ends ends, long offset, Streaks streaks) {
        long[] firsts = ends.firsts.build().sorted().toArray();
        long[] lasts = ends.lasts.add(ends.newest).build().sorted().toArray();
        for (int i = 0; i < firsts.length; i++) {
            streaks.add(firsts[i] - offset, lasts[i] - offset);
        }
        return firsts.length;
    }

    /**
     * For each key, a row for each streak (its first time, the time before that, a later time) and one more for all the
     * rest, which has the newest time. No late gap fits into a bucket as long as the limit, so only the first and last
     * time of each bucket is sorted.
     */
    private static String sql(Table table, Span slice, long freshness) {
        List<String> keys =
                IntStream.range(0, table.keys().size()).mapToObj(Sql::alias).toList();
        String named = keys.isEmpty() ? "" : Sql.aliased(table.keys()) + ", ";
        String each = keys.stream().map(key -> key + ", ").collect(Collectors.joining());

        String micros =
                table.dialect().epochMicros(table.time().sql(), table.time().kind());
        return """
            SELECT %1$sbelfry_began, MIN(belfry_before), MAX(belfry_last) FROM (
              SELECT %1$sbelfry_before, belfry_last,
                CASE WHEN belfry_before IS NULL OR belfry_first - belfry_before > %2$s THEN belfry_first END AS belfry_began
              FROM (
                SELECT %1$sbelfry_first, belfry_last, LAG(belfry_last) OVER (%3$sORDER BY belfry_first) AS belfry_before
                FROM (
                  SELECT %1$sMIN(belfry_time) AS belfry_first, MAX(belfry_time) AS belfry_last
                  FROM (SELECT %4$s%5$s AS belfry_time %6$s) belfry_times
                  GROUP BY %1$s%7$s
                ) belfry_buckets
              ) belfry_gaps
            ) belfry_marked
            GROUP BY %1$sbelfry_began""".formatted(
                        each,
                        freshness,
                        Sql.partitionBy(keys),
                        named,
                        micros,
                        table.rows(slice),
                        table.dialect().floorDiv("belfry_time", freshness));
    }
}
