package dev.belfry.engine.querying.criteria.series;

import dev.belfry.engine.querying.criteria.Numbers;
import java.math.BigDecimal;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One key's measure in each period of a timeline. */
public final class Series {

    private final NumberedPeriods timeline;
    private final PeriodValue.ByPeriod readings;
    private final BitSet unknown;
    private final boolean additive;
    private final int birth;

    /**
     * @param older whether the key has rows from before the timeline
     */
    public Series(
            NumberedPeriods timeline, PeriodValue.ByPeriod readings, boolean older, BitSet unknown, boolean additive) {
        this.unknown = unknown;
        this.timeline = timeline;
        this.readings = readings;
        this.additive = additive;
        int first = 0;
        while (!older && first < timeline.size() && readings.at(first) == null) {
            first++;
        }
        this.birth = first;
    }

    public NumberedPeriods timeline() {
        return timeline;
    }

    /** The period of the key's first row: 0 if that came earlier, and the timeline's size if there is none. */
    public int birth() {
        return birth;
    }

    public boolean hasRows(int period) {
        return readings.at(period) != null || isUnknown(period);
    }

    public boolean isUnknown(int period) {
        return unknown.get(period);
    }

    /** Whether the measure is NaN or infinite. */
    public boolean isBroken(int period) {
        PeriodValue reading = readings.at(period);
        return reading != null && reading.number() instanceof Double number && !Double.isFinite(number);
    }

    /** Null if the period has no number. */
    @Nullable
    public BigDecimal value(int period) {
        if (!hasRows(period)) {
            return additive ? BigDecimal.ZERO : null;
        }
        PeriodValue reading = isUnknown(period) ? null : readings.at(period);
        return reading == null || reading.number() == null ? null : Numbers.exact(reading.number());
    }

    /** The value, if it may be learned from: on a day of the calendar, and not before the key's first row. */
    @Nullable
    public BigDecimal trainingValue(int period) {
        return isLive(period) ? value(period) : null;
    }

    /** As {@link #trainingValue}, with NaN for null. */
    public double approximately(int period) {
        PeriodValue reading = isLive(period) && !isUnknown(period) ? readings.at(period) : null;
        if (reading != null) {
            return reading.approximately();
        }
        BigDecimal trainingValue = trainingValue(period);
        return trainingValue == null ? Double.NaN : trainingValue.doubleValue();
    }

    public boolean isLive(int period) {
        return period >= birth && timeline.counts(period);
    }
}
