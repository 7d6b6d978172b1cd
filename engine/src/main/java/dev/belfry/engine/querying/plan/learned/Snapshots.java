package dev.belfry.engine.querying.plan.learned;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.belfry.engine.querying.criteria.history.History;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.history.SnapshotNeed;
import dev.belfry.engine.querying.criteria.series.InMemorySeries;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Answers {@link SnapshotNeed}s from a store of series. While no period closes, it reads nothing. */
public final class Snapshots {
    private static final int BYTES_FOR_A_VALUE = 80;

    private record Kept(Monitor monitor, Instant from, Instant until, Instant takenAt, History history, int values) {}

    private final List<SeriesStore> stores;
    private final boolean takes;
    private final Cache<MonitorId, Kept> cache = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 8)
            .weigher((MonitorId id, Kept kept) -> BYTES_FOR_A_VALUE * kept.values())
            .expireAfterAccess(Duration.ofDays(2))
            .executor(Runnable::run)
            .build();

    /** @param stores read in order, so that a later one overrides. New snapshots go to the last */
    private Snapshots(List<SeriesStore> stores, boolean takes) {
        this.stores = stores;
        this.takes = takes;
    }

    /** For the daemon. */
    public static Snapshots keptIn(SeriesStore store) {
        return new Snapshots(List.of(store), true);
    }

    /** For a rule test, which makes its own history. */
    public static Snapshots inMemory() {
        return keptIn(new InMemorySeries());
    }

    /** For a trial run now, which may take the newest snapshot and leaves the store as it is. */
    public static Snapshots onTopOf(SeriesStore store) {
        return new Snapshots(List.of(store, new InMemorySeries()), true);
    }

    /** For evaluating the past, when no snapshot can be taken. */
    public static Snapshots onlyFrom(SeriesStore store) {
        return new Snapshots(List.of(store), false);
    }

    public Optional<History> read(SnapshotNeed need, MonitorTable table) {
        Instant at = table.at();
        HistoryNeed.Measures periods = need.periods();
        Monitor monitor = need.monitor();
        Kept kept = cache.getIfPresent(monitor.id());
        if (kept == null
                || !kept.monitor().equals(monitor)
                || kept.from().isAfter(periods.from())
                || !kept.until().equals(periods.until())) {
            kept = null;
        }
        // A table that is rebuilt late must clear its alert, so a snapshot that alerts is taken again at each run.
        boolean again = takes && periods.freshFrom() != null && (kept == null || !at.equals(kept.takenAt()));
        if (need.taken() == null && (again || kept != null)) {
            return again || kept == null ? Optional.empty() : Optional.of(kept.history());
        }
        SnapshotSeries series = new SnapshotSeries(periods);
        stores.forEach(series::load);
        if (need.taken() != null) {
            series.store(need.taken(), stores.get(stores.size() - 1));
        } else if (takes && !series.hasNewest()) {
            return Optional.empty();
        }
        History history = series.history(
                MeasureSql.of(table.dialect().syntax(), periods.criterion().measure())
                        .isAdditive());
        Instant takenAt = need.taken() == null ? Instant.MIN : at;
        cache.put(monitor.id(), new Kept(monitor, periods.from(), periods.until(), takenAt, history, series.values()));
        return Optional.of(history);
    }
}
