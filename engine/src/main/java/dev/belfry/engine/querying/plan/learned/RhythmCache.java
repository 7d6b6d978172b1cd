package dev.belfry.engine.querying.plan.learned;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.belfry.engine.querying.criteria.rhythm.KeyRhythms;
import dev.belfry.engine.querying.criteria.rhythm.LearnedFreshnessCheck;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.util.Objects;

/** What each monitor with {@code freshness: learned} has learned, until it is edited or no longer runs. */
public final class RhythmCache {
    private final Cache<MonitorId, KeyRhythms> monitors = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofDays(2))
            .executor(Runnable::run)
            .build();

    public KeyRhythms read(LearnedFreshnessCheck.Rhythms need, MonitorTable table) {
        boolean dates = table.time().kind() == Column.Kind.DATE;
        return Objects.requireNonNull(monitors.asMap()
                .compute(
                        need.monitor().id(),
                        (id, known) -> known != null && known.monitor().equals(need.monitor())
                                ? known
                                : new KeyRhythms(
                                        need.monitor(), need.criterion().sensitivity(), dates)));
    }
}
