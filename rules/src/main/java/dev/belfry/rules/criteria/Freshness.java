package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.SPAN;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.PerSeverity;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

public record Freshness(Limits<Duration> maxAge) implements Criterion {
    private static final Field<Optional<PerSeverity<Duration>>> FRESHNESS = Field.optional(
            "freshness", PerSeverity.of(SPAN).orWord("learned"), "how old the newest row may be, or learned");
    static final CriterionKind KIND = new CriterionKind(FRESHNESS, List.of(What.SENSITIVITY), Freshness::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        what.requireTime(FRESHNESS);
        PerSeverity<Duration> maxAge = keys.need(FRESHNESS).orElse(null);
        if (maxAge == null) {
            return new LearnedFreshness(what.sensitivity());
        }
        if (keys.has(What.SENSITIVITY)) {
            keys.error(
                    What.SENSITIVITY,
                    "\"sensitivity\" does not go with a fixed limit; remove it, or write \"freshness: learned\"");
        }
        return new Freshness(what.limits(maxAge, keys.at(FRESHNESS), Comparator.naturalOrder()));
    }

    @Override
    public List<Limits<? extends Number>> fixedLimits() {
        Map<Severity, Long> seconds = new EnumMap<>(Severity.class);
        maxAge.bySeverity().forEach((severity, age) -> seconds.put(severity, age.toSeconds()));
        return List.of(new Limits<>(seconds));
    }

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
