package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;

public record Trend(String measure, Duration per, Duration over, Limits<BigDecimal> rises, Limits<BigDecimal> falls)
        implements Periodic {
    /** With fewer, one outlier could tilt the line. */
    public static final int FEWEST_PERIODS = 5;

    @Override
    public Duration reach() {
        return over.plus(per.multipliedBy(2));
    }

    @Override
    public boolean aboutArrival() {
        return rises.isEmpty() && Measure.isVolume(measure);
    }

    @Override
    public Unit unit() {
        return Unit.SHARE;
    }

    @Override
    public Set<Severity> severities() {
        return Limits.severities(rises, falls);
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Trend(rewrite.apply(measure), per, over, rises, falls);
    }
}
