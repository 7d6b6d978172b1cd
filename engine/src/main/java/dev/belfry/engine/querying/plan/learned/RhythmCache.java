package dev.belfry.engine.querying.plan.learned;

import dev.belfry.engine.querying.criteria.rhythm.KeyRhythms;
import dev.belfry.engine.querying.criteria.rhythm.LearnedFreshnessCheck;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.support.Caches;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.util.Map;

/** What each monitor with {@code freshness: learned} has learned, until it is edited or no longer runs. */
public final class RhythmCache {
    private final Map<MonitorId, KeyRhythms> monitors = Caches.whileUsed();

    public KeyRhythms read(LearnedFreshnessCheck.Rhythms need, MonitorTable table) {
        boolean dates = table.time().kind() == Column.Kind.DATE;
        Monitor monitor = need.monitor();
        return monitors.compute(
                monitor.id(),
                (id, known) -> known != null && known.monitor().equals(monitor)
                        ? known
                        : new KeyRhythms(monitor, need.criterion().sensitivity(), dates));
    }
}
