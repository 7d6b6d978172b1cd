package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.NUMBER;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.ReadContext;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** @param floor a difference from the expected value of this much or less is never an anomaly */
public record Anomaly(String measure, Duration per, Direction direction, Sensitivity sensitivity, BigDecimal floor)
        implements Periodic {
    private static final Field<Direction> ANOMALY =
            Field.optional("anomaly", keyword(Direction.class), "which departures from the learned band alert");
    private static final Field<BigDecimal> FLOOR = Field.optional(
            "floor",
            NUMBER.where(floor -> floor.signum() >= 0, "a floor cannot be negative"),
            "a difference of this much or less is never an anomaly");
    static final CriterionKind KIND = new CriterionKind(
            ANOMALY, List.of(What.MEASURE, What.PER, What.SENSITIVITY, FLOOR, What.EXPLAIN), Anomaly::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        String measure = what.periodicMeasure(ANOMALY);
        if (what.per().toMinutes() < 1) {
            keys.error(What.PER, "an anomaly learns from weeks of periods, so \"per\" must be 1m or more");
        }
        return new Anomaly(
                ReadContext.need(measure),
                what.per(),
                keys.need(ANOMALY),
                what.sensitivity(),
                keys.or(FLOOR, BigDecimal.ZERO));
    }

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
