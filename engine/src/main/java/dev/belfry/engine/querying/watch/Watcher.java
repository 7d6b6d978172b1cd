package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.querying.watch.table.Cycle;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.TableId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Answers the needs of {@code watch} monitors. Make one and keep it, since it holds their rhythms. Thread-safe. */
public final class Watcher {
    /** What each acknowledged alert of a monitor last said. */
    public interface Acknowledged {
        Acknowledged NONE = monitor -> Map.of();

        Map<Key, Evidence> of(MonitorId monitor);
    }

    private final Function<WatchNeed, WatchedSource> sources;
    private final WatchStore store;
    private final Acknowledged acknowledged;
    private final Map<MonitorId, Map<TableId, WatchRun.Learned>> rhythms = new ConcurrentHashMap<>();

    public Watcher(Function<WatchNeed, WatchedSource> sources, WatchStore store, Acknowledged acknowledged) {
        this.sources = sources;
        this.store = store;
        this.acknowledged = acknowledged;
    }

    public static Watcher of(Sources sources, WatchStore store, Acknowledged acknowledged) {
        Map<String, WatchedSource> opened = new ConcurrentHashMap<>();
        return new Watcher(
                need -> opened.computeIfAbsent(need.monitor().source(), name -> SqlWatchedSource.of(sources, name)),
                store,
                acknowledged);
    }

    /** For a command, which evaluates once and stores nothing. */
    public static Watcher once(Sources sources) {
        return of(sources, new InMemoryWatchStore(false), Acknowledged.NONE);
    }

    public List<Verdict> judge(WatchNeed need) {
        MonitorId monitor = need.monitor().id();
        Map<TableId, WatchRun.Learned> own = rhythms.computeIfAbsent(monitor, id -> new HashMap<>());
        // A run off schedule can overlap one on it, and each must start from what the other saved.
        synchronized (own) {
            Cycle cycle = Cycle.of(need.monitor(), need.watch(), need.at(), need.previous(), acknowledged.of(monitor));
            return new WatchRun(cycle, sources.apply(need), store, own).run();
        }
    }
}
