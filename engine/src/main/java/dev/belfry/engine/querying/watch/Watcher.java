package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.watch.Cycle;
import dev.belfry.engine.querying.source.Sources;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.TableId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Answers the needs of {@code watch} monitors. Make one and keep it, since it holds their rhythms. Thread-safe. */
public final class Watcher {
    private final Function<Cycle, WatchedSource> sources;
    private final WatchStore store;
    private final Map<MonitorId, Map<TableId, WatchRun.Learned>> rhythms = new ConcurrentHashMap<>();

    public Watcher(Function<Cycle, WatchedSource> sources, WatchStore store) {
        this.sources = sources;
        this.store = store;
    }

    public static Watcher of(Sources sources, WatchStore store) {
        Map<String, WatchedSource> opened = new ConcurrentHashMap<>();
        return new Watcher(
                cycle -> opened.computeIfAbsent(cycle.monitor().source(), name -> SqlWatchedSource.of(sources, name)),
                store);
    }

    public List<Verdict> judge(Cycle cycle) {
        Map<TableId, WatchRun.Learned> own =
                rhythms.computeIfAbsent(cycle.monitor().id(), id -> new HashMap<>());
        // A run off schedule can overlap one on it, and each must start from what the other saved.
        synchronized (own) {
            return new WatchRun(cycle, sources.apply(cycle), store, own).run();
        }
    }
}
