package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;
import java.util.function.IntToDoubleFunction;

/** The range that a signal has kept to lately. What it has done before is not news, so repeats are quiet. */
final class RecordRange {
    private static final double SHARE_OF_RANGE = 0.03;

    private final NumberedPeriods timeline;
    private final LazyNumbers signal;
    private final int width;
    private final double noiseMargin;
    private final LazyNumbers highest;
    private final LazyNumbers lowest;
    private final LazyNumbers noise;

    /**
     * @param width how many periods one reading of the signal draws on
     * @param noiseMargin how many usual steps from one reading to the next a record must be beaten by
     */
    RecordRange(NumberedPeriods timeline, LazyNumbers signal, int width, double noiseMargin) {
        this.timeline = timeline;
        this.signal = signal;
        this.width = width;
        this.noiseMargin = noiseMargin;
        IntToDoubleFunction step = i -> Math.abs(signal.at(i) - signal.at(i - width));
        highest = timeline.lately(day -> timeline.during(day, signal).max(), Sample::max);
        lowest = timeline.lately(day -> timeline.during(day, signal).min(), Sample::min);
        noise = timeline.lately(day -> timeline.during(day, step).median(), Sample::median);
    }

    /** Learned from the readings that share no period with this one. */
    Range at(int period, double tolerance) {
        int last = period - width;
        if (last < 0) {
            return Range.ANY;
        }
        int day = timeline.dayOf(last);
        double high = highest.at(day);
        double low = lowest.at(day);
        for (int i = timeline.firstOf(day); i <= last; i++) {
            double reading = signal.at(i);
            if (reading > high) {
                high = reading;
            } else if (reading < low) {
                low = reading;
            }
        }
        double margin = tolerance * (SHARE_OF_RANGE * (high - low) + noiseMargin * noise.at(day));
        return Double.isNaN(margin) ? Range.ANY : new Range(low - margin, high + margin);
    }
}
