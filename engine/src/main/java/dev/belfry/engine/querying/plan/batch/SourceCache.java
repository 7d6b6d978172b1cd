package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.plan.session.BadRows;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.support.LruCache;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;

/** What earlier evaluations learned about one source, besides cells. Losing any of it costs only time. */
public record SourceCache(
        LruCache<Which.From, TableFacts.Known> tables,
        LruCache<MonitorId, Isolation.Lane> lanes,
        LruCache<MonitorId, BadRows> badRows) {
    public SourceCache() {
        this(new LruCache<>(), new LruCache<>(), new LruCache<>());
    }
}
