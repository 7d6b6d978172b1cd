package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;
import java.util.function.IntToDoubleFunction;

/**
 * The range in which a signal has stayed lately. A reading within it has been seen before and is not unusual. An
 * earlier incident widens the range only by a limited amount.
 */
final class RecordRange {
    // A record must be beaten by a share of the range, and by some usual steps from one reading to the next.
    private static final double SHARE_OF_RANGE = 0.03;
    private static final double TIMES_NOISE = 0.8;
    private static final double TIMES_NOISE_FOR_AN_HOUR = 2;

    /** A record that is further out than this many times the range of most days was an incident. */
    private static final double FAR_OUT = 1;

    private final NumberedPeriods timeline;
    private final LazyNumbers signal;
    private final int width;
    private final LazyNumbers highs;
    private final LazyNumbers lows;
    private final LazyNumbers highest;
    private final LazyNumbers lowest;
    private final LazyNumbers usualHigh;
    private final LazyNumbers usualLow;
    private final LazyNumbers noise;

    /** @param width how many periods one reading of the signal draws on */
    RecordRange(NumberedPeriods timeline, LazyNumbers signal, int width) {
        this.timeline = timeline;
        this.signal = signal;
        this.width = width;
        int days = NumberedPeriods.LATELY;
        // A stretch of zeros says nothing of the noise.
        IntToDoubleFunction step = i -> signal.at(i) == 0 && signal.at(i - width) == 0
                ? Double.NaN
                : Math.abs(signal.at(i) - signal.at(i - width));
        highs = new LazyNumbers(
                timeline.days(), day -> timeline.during(day, signal).max());
        lows = new LazyNumbers(
                timeline.days(), day -> timeline.during(day, signal).min());
        highest = timeline.lately(days, highs, Sample::max);
        lowest = timeline.lately(days, lows, Sample::min);
        usualHigh = timeline.lately(days, highs, Sample::upperQuartile);
        usualLow = timeline.lately(days, lows, Sample::lowerQuartile);
        noise = timeline.lately(
                days, day -> timeline.during(day, step).median(), steps -> steps.size() == 0 ? 0 : steps.median());
    }

    /**
     * Learned from the readings that share no period with this one.
     *
     * @param expected counts as one of them, so that a series may grow past its record
     */
    Range at(int period, double expected, double tolerance) {
        int last = period - width;
        if (last < 0) {
            return Range.ANY;
        }
        int day = timeline.dayOf(last);
        double high = Math.max(expected, highest.at(day));
        double low = Math.min(expected, lowest.at(day));
        for (int i = timeline.firstOf(day); i <= last; i++) {
            double reading = signal.at(i);
            if (reading > high) {
                high = reading;
            } else if (reading < low) {
                low = reading;
            }
        }
        double usual = usualHigh.at(day) - usualLow.at(day);
        if (usual > 0) {
            high = Math.min(high, Math.max(expected, usualHigh.at(day)) + FAR_OUT * usual);
            low = Math.max(low, Math.min(expected, usualLow.at(day)) - FAR_OUT * usual);
        }
        // A series of few long periods sets new records by chance more often than one of many short periods.
        double times = TIMES_NOISE + TIMES_NOISE_FOR_AN_HOUR * 24 / timeline.periodsPerDay();
        double margin = tolerance * (SHARE_OF_RANGE * (high - low) + times * noise.at(day));
        return Double.isNaN(margin) ? Range.ANY : new Range(low - margin, high + margin);
    }

    /** Whether a signal that is usually 0 breaks its record in this period. */
    boolean isBroken(int period, double tolerance) {
        double reading = signal.at(period);
        // Most readings were matched on many recent days, which spares working out the signal for the others.
        int day = timeline.dayOf(Math.max(0, period - width));
        LazyNumbers extremes = reading > 0 ? highs : lows;
        int matched = 0;
        for (int back = 1; back <= NumberedPeriods.LATELY; back++) {
            if (extremes.at(day - back) / reading >= 1 && ++matched > NumberedPeriods.LATELY / 4) {
                return false;
            }
        }
        return at(period, 0, tolerance).excludes(reading);
    }
}
