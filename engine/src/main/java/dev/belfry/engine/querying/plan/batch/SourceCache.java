package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.plan.rolling.RollingWindows;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.support.LruCache;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;

/** What earlier evaluations learned about one source. Losing any of it costs only time. */
public record SourceCache(
        LruCache<Which.From, TableFacts.Known> tables,
        LruCache<MonitorId, Isolation.Lane> lanes,
        RollingWindows windows) {
    public SourceCache() {
        this(new LruCache<>(), new LruCache<>(), new RollingWindows());
    }
}
