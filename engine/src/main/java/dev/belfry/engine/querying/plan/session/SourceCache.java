package dev.belfry.engine.querying.plan.session;

import dev.belfry.engine.support.Caches;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.Map;

/** What earlier evaluations have learned about one source, besides cells. Losing any of it only costs time. */
public record SourceCache(
        Map<Which.From, TableFacts.Learned> tables, Map<MonitorId, Lane> lanes, Map<MonitorId, BadRows> badRows) {
    /**
     * Monitors share statements only within a lane.
     *
     * @param slow its statement timed out or met a lock, so it is sent last
     */
    public record Lane(Instant since, long number, boolean slow) {}

    public SourceCache() {
        this(Caches.whileUsed(), Caches.whileUsed(), Caches.whileUsed());
    }
}
