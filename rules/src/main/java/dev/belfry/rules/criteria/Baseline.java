package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

public record Baseline(
        String measure,
        Duration per,
        Duration span,
        Bands bands,
        Set<Grade> alertOn,
        @Nullable Duration review) implements Periodic {
    @Override
    public boolean explainable() {
        return true;
    }

    @Override
    public boolean aboutArrival() {
        return Measure.isVolume(measure);
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Baseline(rewrite.apply(measure), per, span, bands, alertOn, review);
    }

    @Override
    public Duration reach() {
        return span.plus(per.multipliedBy(2)).plus(review == null ? Duration.ZERO : review);
    }

    public record Bands(BigDecimal flag, BigDecimal low, BigDecimal high) {}

    public enum Grade {
        MISSING,
        FLAG,
        LOW,
        NORMAL,
        HIGH
    }
}
