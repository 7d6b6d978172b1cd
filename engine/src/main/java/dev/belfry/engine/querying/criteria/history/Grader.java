package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.series.Series;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Baseline.Grade;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** Grades a period against the mean of the span before it, in exact arithmetic. */
final class Grader {
    static final int FEWEST_PERIODS = 7;

    private final Series series;
    private final Baseline baseline;

    // Running totals before each period, which make any span's mean one subtraction.
    private final BigDecimal[] sums;
    private final int[] trainingValues;
    private final int[] live;

    Grader(Series series, Baseline baseline) {
        this.series = series;
        this.baseline = baseline;
        int size = series.timeline().size();
        sums = new BigDecimal[size + 1];
        trainingValues = new int[size + 1];
        live = new int[size + 1];
        sums[0] = BigDecimal.ZERO;
        for (int i = 0; i < size; i++) {
            BigDecimal trainingValue = series.trainingValue(i);
            sums[i + 1] = trainingValue == null ? sums[i] : sums[i].add(trainingValue);
            trainingValues[i + 1] = trainingValues[i] + (trainingValue == null ? 0 : 1);
            live[i + 1] = live[i] + (series.isLive(i) ? 1 : 0);
        }
    }

    /** Null for a period that has rows, but no number or too little history. */
    @Nullable
    Grade grade(int period) {
        if (!series.hasRows(period)) {
            return Grade.MISSING;
        }
        BigDecimal value = series.value(period);
        int first = first(period);
        int count = trainingValues[period] - trainingValues[first];
        if (value == null || live[period] < FEWEST_PERIODS || count < fewestTrainingValues(first, period)) {
            return null;
        }
        return grade(value.multiply(BigDecimal.valueOf(count)), sums[period].subtract(sums[first]));
    }

    /** Null if there is nothing before the period. */
    @Nullable
    BigDecimal mean(int period) {
        int first = first(period);
        int count = trainingValues[period] - trainingValues[first];
        return count == 0
                ? null
                : sums[period].subtract(sums[first]).divide(BigDecimal.valueOf(count), MathContext.DECIMAL64);
    }

    /** The first period of the span before this one. */
    int first(int period) {
        return series.timeline().firstWithin(baseline.span(), period);
    }

    /** A span too short for seven periods, such as a week of business days, makes do with half of what it can hold. */
    private int fewestTrainingValues(int first, int period) {
        int room = series.timeline().counted(first, period);
        return Math.max(1, Math.min(FEWEST_PERIODS, (room + 1) / 2));
    }

    /** The value has been multiplied by the number of periods, which spares the mean its rounding. */
    private Grade grade(BigDecimal value, BigDecimal sum) {
        if (sum.signum() < 0) {
            return grade(value.negate(), sum.negate());
        }
        Baseline.Bands bands = baseline.bands();
        if (value.compareTo(sum.multiply(bands.flag())) < 0) {
            return Grade.FLAG;
        }
        if (value.compareTo(sum.multiply(bands.low())) < 0) {
            return Grade.LOW;
        }
        return value.compareTo(sum.multiply(bands.high())) <= 0 ? Grade.NORMAL : Grade.HIGH;
    }
}
