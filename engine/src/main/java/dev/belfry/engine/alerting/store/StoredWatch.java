package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.watch.WatchStore;
import dev.belfry.engine.querying.watch.table.Day;
import dev.belfry.engine.querying.watch.table.WatchedTable;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.WatchCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What {@code watch} monitors remember, in the state. */
public record StoredWatch(Store store) implements WatchStore {
    /** What a removed monitor knew is kept so long, for the one that replaces it. */
    private static final Duration KEPT_FOR_SUCCESSOR = Duration.ofDays(7);

    public record Entry(MonitorId monitor, TableId table) {}

    /** A new monitor starts from what the others of its source know, so a renamed one still misses a dropped column. */
    @Override
    public Map<TableId, WatchedTable> tables(MonitorId monitor) {
        Map<TableId, WatchedTable> tables = own(monitor);
        if (tables.isEmpty()) {
            store.state().watched().committed().forEach((entry, table) -> {
                if (entry.monitor().source().equals(monitor.source())) {
                    tables.merge(
                            entry.table(),
                            table,
                            (one, other) -> lastSeen(one).isBefore(lastSeen(other)) ? other : one);
                }
            });
            save(monitor, new Changes(Instant.EPOCH, tables, Set.of(), Map.of()));
        }
        return tables;
    }

    /** Only what this monitor has seen or taken over. */
    public Map<TableId, WatchedTable> own(MonitorId monitor) {
        Map<TableId, WatchedTable> tables = new HashMap<>();
        store.state().watched().committed().forEach((entry, table) -> {
            if (entry.monitor().equals(monitor)) {
                tables.put(entry.table(), table);
            }
        });
        return tables;
    }

    @Override
    public void save(MonitorId monitor, Changes changes) {
        if (changes.tables().isEmpty() && changes.forgotten().isEmpty()) {
            return;
        }
        List<TimelineEntry> added = changes.addedColumns().entrySet().stream()
                .map(table -> new TimelineEntry(
                        changes.at(),
                        monitor.name(),
                        monitor.source(),
                        monitor.instance().with(WatchCheck.SCHEMA.keyOf(table.getKey())),
                        null,
                        TimelineEntry.Kind.CHANGED,
                        null,
                        table.getKey() + ": " + table.getValue(),
                        null))
                .toList();
        State state = store.state();
        state.change(handle -> {
            changes.tables().forEach((id, table) -> state.watched().put(new Entry(monitor, id), table));
            changes.forgotten().forEach(id -> state.watched().remove(new Entry(monitor, id)));
            store.timeline().add(handle, added);
        });
    }

    @Override
    public SeriesStore series() {
        return new StoredSeries(store.database());
    }

    /** Drops what monitors knew that have long been removed. */
    public void prune(Instant now) {
        State state = store.state();
        state.change(handle -> {
            Map<Entry, WatchedTable> all = state.watched().all();
            Set<MonitorId> kept = new HashSet<>(state.alertState().runs().all().keySet());
            all.forEach((entry, table) -> {
                if (lastSeen(table).plus(KEPT_FOR_SUCCESSOR).isAfter(now)) {
                    kept.add(entry.monitor());
                }
            });
            all.keySet().stream()
                    .filter(entry -> !kept.contains(entry.monitor()))
                    .forEach(state.watched()::remove);
        });
    }

    /** To the day. Nothing shows it for a view. */
    private static Instant lastSeen(WatchedTable table) {
        Day day = table.day();
        return day == null ? Instant.EPOCH : day.start();
    }
}
