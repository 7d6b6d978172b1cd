package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.watch.Cycle;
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
    private final Function<String, WatchedSource> sources;
    private final WatchStore store;
    private final Map<MonitorId, Map<TableId, WatchRun.Learned>> rhythms = new ConcurrentHashMap<>();

    /** @param sources by name */
    public Watcher(Function<String, WatchedSource> sources, WatchStore store) {
        this.sources = sources;
        this.store = store;
    }

    public List<Verdict> judge(Cycle cycle) {
        Map<TableId, WatchRun.Learned> own =
                rhythms.computeIfAbsent(cycle.monitor().id(), id -> new HashMap<>());
        // A run off schedule can overlap one on it, and each must start from what the other saved.
        synchronized (own) {
            return new WatchRun(cycle, sources.apply(cycle.monitor().source()), store, own).run();
        }
    }
}
