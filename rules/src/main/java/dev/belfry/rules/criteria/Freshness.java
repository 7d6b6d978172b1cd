package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Severity;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

public record Freshness(Limits<Duration> maxAge) implements Criterion {
    @Override
    public @Nullable Duration reach() {
        return maxAge.bySeverity().values().stream().max(Duration::compareTo).orElse(null);
    }

    @Override
    public boolean aboutArrival() {
        return true;
    }

    @Override
    public Unit unit() {
        return Unit.SECONDS;
    }

    @Override
    public Set<Severity> severities() {
        return Limits.severities(maxAge);
    }
}
