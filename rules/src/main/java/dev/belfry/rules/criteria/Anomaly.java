package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Sensitivity;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** @param floor a difference from the expected value of this much or less is never an anomaly */
public record Anomaly(String measure, Duration per, Direction direction, Sensitivity sensitivity, BigDecimal floor)
        implements Periodic {
    @Override
    public boolean explainable() {
        return true;
    }

    @Override
    public boolean aboutArrival() {
        return direction != Direction.SPIKE && Measure.isVolume(measure);
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Anomaly(rewrite.apply(measure), per, direction, sensitivity, floor);
    }

    public enum Direction {
        BOTH,
        DROP,
        SPIKE
    }
}
