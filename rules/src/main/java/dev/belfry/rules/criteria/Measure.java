package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

public record Measure(String measure, @Nullable Duration window, Limits<BigDecimal> above, Limits<BigDecimal> below)
        implements Criterion {
    @Override
    public boolean explainable() {
        return true;
    }

    @Override
    public boolean aboutArrival() {
        return above.isEmpty() && isVolume(measure);
    }

    @Override
    public Set<Severity> severities() {
        return Limits.severities(above, below);
    }

    @Override
    public boolean hasFloor() {
        return !below.isEmpty();
    }

    @Override
    public boolean hasPast() {
        return window != null;
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Measure(rewrite.apply(measure), window, above, below);
    }

    /** A lone count or sum grows with the rows, and a ratio or an average does not. */
    static boolean isVolume(String measure) {
        return measure.matches("(?is)\\s*(count|sum)\\s*\\([^()]*\\)\\s*");
    }
}
