package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;
import java.util.function.IntToDoubleFunction;

/**
 * How far a series strays from its forecast on an ordinary bad day, as a ratio. The worst quarter of days is left out,
 * so an earlier incident does not hide the next.
 */
final class UsualDeviation {
    private static final double TIMES_USUAL = 2;
    private static final double LEAST = 0.05;

    /** Below this share of the series' usual size, differences count rather than ratios. */
    private static final double NEAR_ZERO = 0.1;

    private final NumberedPeriods timeline;
    private final Forecast forecast;
    private final LazyNumbers size;
    private final LazyNumbers usual;

    UsualDeviation(NumberedPeriods timeline, LazyNumbers values, Forecast forecast) {
        this.timeline = timeline;
        this.forecast = forecast;
        size = timeline.lately(
                day -> timeline.during(day, i -> Math.abs(values.at(i))).mean(), Sample::median);
        IntToDoubleFunction stray = i -> Math.abs(scaled(values.at(i), i) - scaled(forecast.at(i), i));
        usual = timeline.lately(day -> timeline.during(day, stray).max(), Sample::upperQuartile);
    }

    Range at(int period, double tolerance) {
        // The worst of a day that has few periods shows less of what the noise can do.
        double times = TIMES_USUAL * (1 + 1.0 / timeline.periodsPerDay());
        double reach = tolerance * (times * usual.at(timeline.dayOf(period)) + LEAST);
        double middle = scaled(forecast.at(period), period);
        return Double.isNaN(middle + reach)
                ? Range.ANY
                : new Range(unit(period) * Math.sinh(middle - reach), unit(period) * Math.sinh(middle + reach));
    }

    /** The inverse hyperbolic sine: a logarithm that also takes 0 and negative numbers. */
    private double scaled(double value, int period) {
        double units = value / unit(period);
        return Math.copySign(Math.log(Math.abs(units) + Math.sqrt(units * units + 1)), units);
    }

    /** NaN where nothing is usual and nothing is expected, which leaves a sparse series to its records. */
    private double unit(int period) {
        double usualSize = size.at(timeline.dayOf(period));
        double unit = NEAR_ZERO * (usualSize > 0 ? usualSize : Math.abs(forecast.at(period)));
        return unit > 0 ? unit : Double.NaN;
    }
}
