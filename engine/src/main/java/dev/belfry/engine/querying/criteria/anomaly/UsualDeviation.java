package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;

/**
 * How far a series strays from its forecast on an ordinary bad day, as the logarithm of a ratio. The worst quarter of
 * days is left out, so an earlier incident does not hide the next.
 */
final class UsualDeviation {
    private static final double TIMES_USUAL = 2;
    private static final double TIMES_FOR_ONE_PERIOD = 2.4;
    private static final double LEAST = 0.08;
    private static final double FEW_DAYS = 4;

    /** Below this share of the series' usual size, differences count rather than ratios. */
    private static final double NEAR_ZERO = 0.1;

    private final NumberedPeriods timeline;
    private final LazyNumbers values;
    private final Forecast forecast;
    private final LazyNumbers size;
    private final LazyNumbers reach;

    UsualDeviation(NumberedPeriods timeline, LazyNumbers values, Forecast forecast) {
        this.timeline = timeline;
        this.values = values;
        this.forecast = forecast;
        size = timeline.lately(NumberedPeriods.LATELY, this::size, Sample::median);
        reach = timeline.lately(
                days(timeline.periodsPerDay(), timeline.periods().spanDays()), this::worst, this::reach);
    }

    /** How many days it learns from. With one period a day it takes more days to see the noise. */
    static int days(int periodsPerDay, boolean spanDays) {
        return periodsPerDay == 1 && !spanDays ? 3 * NumberedPeriods.LATELY : NumberedPeriods.LATELY;
    }

    /** How far the period may stray; NaN if that is not known. */
    double reach(int period) {
        return reach.at(timeline.dayOf(period));
    }

    Range around(int period, double expected, double reach) {
        double unit = unit(timeline.dayOf(period), expected);
        double middle = scaled(expected / unit);
        return Double.isNaN(middle + reach)
                ? Range.ANY
                : new Range(unit * Math.sinh(middle - reach), unit * Math.sinh(middle + reach));
    }

    /** How far a value is above the expected one, in the terms of {@link #reach}. */
    double stray(int period, double value, double expected) {
        double unit = unit(timeline.dayOf(period), expected == 0 ? value : expected);
        return value == expected ? 0 : scaled(value / unit) - scaled(expected / unit);
    }

    /** Fewer periods in a day, and fewer days, show less of the noise, so they get a wider margin. */
    private double reach(Sample worst) {
        double times = TIMES_USUAL + TIMES_FOR_ONE_PERIOD / timeline.periodsPerDay();
        return LEAST + times * worst.upperQuartile() * (1 + FEW_DAYS / worst.size() / timeline.periodsPerDay());
    }

    /** NaN for a day on which nothing was expected and nothing came, which says nothing of the noise. */
    private double worst(int day) {
        return timeline.during(day, period -> {
                    double value = values.at(period);
                    double expected = Double.isNaN(value) ? Double.NaN : forecast.at(period);
                    return value == 0 && expected == 0 ? Double.NaN : Math.abs(stray(period, value, expected));
                })
                .max();
    }

    private double size(int day) {
        double mean =
                timeline.during(day, period -> Math.abs(values.at(period))).mean();
        return mean > 0 ? mean : Double.NaN;
    }

    private double unit(int day, double otherwise) {
        double usualSize = size.at(day);
        return NEAR_ZERO * (usualSize > 0 ? usualSize : Math.abs(otherwise));
    }

    /** The inverse hyperbolic sine: a logarithm that also takes 0 and negative numbers. */
    private static double scaled(double units) {
        return Math.copySign(Math.log(Math.abs(units) + Math.sqrt(units * units + 1)), units);
    }
}
