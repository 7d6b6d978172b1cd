package dev.belfry.engine.querying.plan.history;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads each key's newest row in a span that is over, so that one reading does for a while. */
final class EarlierRows {
    private static final int MAX_KEYS_EVER = 1_000_000;
    private static final Duration KEPT_FOR = Duration.ofHours(6);

    private record Kept(Span span, Instant readAt, Map<Key, Instant> newest) {}

    private final ReplayHorizon horizon;
    private final MonitorCache<Kept> bounded = new MonitorCache<>();
    private final MonitorCache<Kept> unbounded = new MonitorCache<>();

    EarlierRows(ReplayHorizon horizon) {
        this.horizon = horizon;
    }

    Map<Key, Instant> read(HistoryNeed.Earlier need, Table table) {
        MonitorCache<Kept> cache = need.span().start() == null ? unbounded : bounded;
        Kept kept = cache.get(need.monitor());
        if (kept == null
                || !kept.span().equals(need.span())
                || (!horizon.isSettled(table)
                        && table.at().isAfter(kept.readAt().plus(KEPT_FOR)))) {
            kept = cache.put(need.monitor(), new Kept(need.span(), table.at(), newest(table, need.span())));
        }
        return kept.newest();
    }

    static Map<Key, Instant> newest(Table table, Span span) {
        TimeColumn time = table.time();
        Map<Key, Instant> newest = new LinkedHashMap<>();
        String sql = Sql.grouped(
                table.dialect().syntax(), table.keys(), List.of("MAX(" + time.sql() + ")"), table.rows(span));
        table.query(sql, MAX_KEYS_EVER, Statement.Purpose.LOOK_BACK, row -> {
            Object value = row.value(table.keys().size());
            if (value != null) {
                newest.put(table.key(row, 0), time.instant(value, span));
            }
        });
        return newest;
    }
}
