package dev.belfry.engine.alerting.store.history;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.engine.support.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The stored history of alerts: what happened to each, and who was told. */
public record StoredTimeline(StateDatabase database) {
    /** Keeps one flapping monitor from filling the disk within the retention period. */
    private static final int MOST_ENTRIES_PER_MONITOR = 200_000;

    private static final int DELETED_AT_ONCE = 2000;

    public void add(Handle handle, List<TimelineEntry> entries) {
        Bulk.insert(
                handle,
                "insert into timeline (at, monitor, alert, entry) values %s",
                entries,
                entry -> Bulk.row(entry.at().toEpochMilli(), entry.monitor(), entry.alert(), StoredJson.write(entry)));
    }

    /** The monitor's latest entries that pass the filter, oldest first. */
    public List<TimelineEntry> ofMonitor(String monitor, Predicate<TimelineEntry> filter, int most) {
        return latest("select entry from timeline where monitor = ? order by id desc", monitor, filter, most);
    }

    /** The alert's latest entries, over all the times that it has fired, oldest first. */
    public List<TimelineEntry> ofAlert(String alert, int most) {
        return latest("select entry from timeline where alert = ? order by id desc", alert, entry -> true, most);
    }

    /** Drops entries from before then, except those of an alert that is still open. */
    public void prune(Instant before, Map<String, MonitorAlerts> alertsByMonitor) {
        List<String> monitors = database.read(handle -> handle.select("select distinct monitor from timeline")
                .mapTo(String.class)
                .list());
        for (String monitor : monitors) {
            Map<String, Instant> open = alertsByMonitor.getOrDefault(monitor, MonitorAlerts.EMPTY).alerts().stream()
                    .collect(Collectors.toMap(Alert::id, Alert::since, BinaryOperator.minBy(Instant::compareTo)));
            List<Long> stale = database.read(handle -> stale(handle, monitor, before, open));
            // Each transaction is short, so that no page waits for it.
            for (List<Long> some : Lists.chunks(stale, DELETED_AT_ONCE)) {
                database.change(handle -> Bulk.update(handle, "delete from timeline where id = ?", some, Bulk::row));
            }
        }
    }

    private static List<Long> stale(Handle handle, String monitor, Instant before, Map<String, Instant> open) {
        record Row(long id, long at, @Nullable String alert) {}
        return handle.createQuery("""
                        select id, at, alert from timeline
                        where monitor = :monitor and (at < :before or id <= (
                            select id from timeline where monitor = :monitor order by id desc limit 1 offset :most))""")
                .bind("monitor", monitor)
                .bind("before", before.toEpochMilli())
                .bind("most", MOST_ENTRIES_PER_MONITOR)
                .map((row, context) -> new Row(row.getLong(1), row.getLong(2), row.getString(3)))
                .filter(row -> !open.containsKey(row.alert())
                        || row.at() < open.get(row.alert()).toEpochMilli())
                .map(Row::id)
                .list();
    }

    private List<TimelineEntry> latest(String select, String owner, Predicate<TimelineEntry> filter, int most) {
        List<TimelineEntry> entries = database.read(handle -> handle.select(select, owner)
                .setFetchSize(most)
                .map((row, context) -> StoredJson.read(row.getString(1), TimelineEntry.class))
                .withStream(rows -> rows.filter(filter).limit(most).collect(Collectors.toCollection(ArrayList::new))));
        Collections.reverse(entries);
        return entries;
    }
}
