package dev.belfry.engine.querying.criteria.series;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The measure of a period that has rows: a BigDecimal, a Double or, for NULL, null. */
public record PeriodValue(@Nullable Number number) {
    /** One key's values by the number of the period. A long history is not held as objects. */
    public interface ByPeriod {
        /** Null for a period without rows. */
        @Nullable
        PeriodValue at(int period);
    }

    /** NaN unless it is a finite number. */
    double approximately() {
        // BigDecimal's own conversion goes through text for the long decimals that averages are.
        double value = number instanceof BigDecimal decimal && decimal.scale() > 0
                ? decimal.unscaledValue().doubleValue() / Math.pow(10, decimal.scale())
                : number == null ? Double.NaN : number.doubleValue();
        return Double.isFinite(value) ? value : Double.NaN;
    }
}
