package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.series.InMemorySeries;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.watch.table.WatchedTable;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.TableId;
import java.util.HashMap;
import java.util.Map;

/** For commands and rule tests, which store nothing. */
public final class InMemoryWatchStore implements WatchStore {
    private final Map<MonitorId, Map<TableId, WatchedTable>> byMonitor = new HashMap<>();
    private final SeriesStore series = new InMemorySeries();
    private final boolean lasts;

    public InMemoryWatchStore(boolean lasts) {
        this.lasts = lasts;
    }

    @Override
    public synchronized Map<TableId, WatchedTable> tables(MonitorId monitor) {
        return new HashMap<>(byMonitor.getOrDefault(monitor, Map.of()));
    }

    @Override
    public synchronized void save(MonitorId monitor, Changes changes) {
        Map<TableId, WatchedTable> tables = byMonitor.computeIfAbsent(monitor, unused -> new HashMap<>());
        tables.putAll(changes.tables());
        tables.keySet().removeAll(changes.forgotten());
    }

    @Override
    public SeriesStore series() {
        return series;
    }

    @Override
    public boolean lasts() {
        return lasts;
    }
}
