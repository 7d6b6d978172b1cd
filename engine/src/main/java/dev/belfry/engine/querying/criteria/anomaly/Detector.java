package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;
import dev.belfry.rules.model.Criterion.Anomaly;
import java.util.function.IntToDoubleFunction;

/**
 * Finds the unusual periods of one series. A period is unusual if it strays much further from its {@link Forecast}
 * than the series {@link UsualDeviation usually does}, or breaks the series' {@link RecordRange}, or if the last two hours
 * together are further from their forecast than any have been. Nothing is trained: a finding depends on the {@link
 * #REACH} days up to its period, and on nothing else.
 */
public final class Detector {
    /** The spare days cover a part of a day at the start, the width of a drift and the look back for an onset. */
    public static final int REACH = NumberedPeriods.LATELY + Forecast.REACH + 6;

    private static final double VALUE_MARGIN = 0.75;
    private static final double DRIFT_MARGIN = 3;
    private static final double ALWAYS_FINE = 0.01;
    private static final double TO_RECOVER = 0.5;
    private static final int FEWEST_FOR_DRIFT = 4;
    private static final int MOST_FOR_DRIFT = 24;
    private static final int ENOUGH_PERIODS = 500;

    public enum Reason {
        NONE,
        OUTSIDE_BAND,
        DRIFTED,
        NOT_RECOVERED
    }

    /** @param drift the median difference from the forecast over the last {@link #driftWidth} periods */
    public record Finding(double expected, Range band, double drift, Reason reason) {
        public boolean isUnusual() {
            return reason != Reason.NONE;
        }
    }

    private final NumberedPeriods timeline;
    private final Anomaly anomaly;
    private final double tolerance;
    private final int driftWidth;
    private final LazyNumbers values;
    private final Forecast forecast;
    private final LazyNumbers drift;
    private final UsualDeviation deviation;
    private final RecordRange valueRecords;
    private final RecordRange driftRecords;

    /** @param series NaN for a period that is not to be learned from */
    public Detector(NumberedPeriods timeline, IntToDoubleFunction series, Anomaly anomaly) {
        this.timeline = timeline;
        this.anomaly = anomaly;
        tolerance = switch (anomaly.sensitivity()) {
            case LOW -> 1.5;
            case MEDIUM -> 1;
            case HIGH -> 0.7;
        };
        driftWidth = Math.max(1, Math.min(MOST_FOR_DRIFT, timeline.periodsPerDay() / 12));
        values = new LazyNumbers(timeline.size(), series);
        forecast = new Forecast(timeline, values);
        drift = new LazyNumbers(timeline.size(), this::drift);
        deviation = new UsualDeviation(timeline, values, forecast);
        valueRecords = new RecordRange(timeline, values, 1, VALUE_MARGIN);
        driftRecords = new RecordRange(timeline, drift, driftWidth, DRIFT_MARGIN);
    }

    /** How old a series must be for its periods to be judged: a week, or as little as two days of short periods. */
    public int warmUp() {
        int day = timeline.periodsPerDay();
        return Math.max(2 * day, Math.min(7 * day, ENOUGH_PERIODS));
    }

    public int driftWidth() {
        return driftWidth;
    }

    public Finding at(int period) {
        Finding finding = find(period, tolerance);
        return finding.isUnusual() || !lingers(period)
                ? finding
                : new Finding(finding.expected(), finding.band(), finding.drift(), Reason.NOT_RECOVERED);
    }

    /** A series that hovers at the edge of its band makes one incident, which lasts until it is halfway back. */
    private boolean lingers(int period) {
        int earliest = Math.max(0, period - timeline.periodsPerDay());
        for (int i = period; i > earliest && find(i, tolerance * TO_RECOVER).isUnusual(); i--) {
            if (find(i - 1, tolerance).isUnusual()) {
                return true;
            }
        }
        return false;
    }

    private Finding find(int period, double tolerance) {
        double expected = forecast.at(period);
        if (Double.isNaN(expected)) {
            return new Finding(expected, Range.ANY, Double.NaN, Reason.NONE);
        }
        double floor = anomaly.floor().doubleValue();
        double slack = Math.max(floor, ALWAYS_FINE * Math.abs(expected));
        Range band = watched(deviation
                .at(period, tolerance)
                .within(valueRecords.at(period, tolerance))
                .including(Range.around(expected, slack)));
        Range driftBand = watched(driftRecords.at(period, tolerance).including(Range.around(0, slack)));
        boolean withinFloor = floor > 0 && Math.abs(values.at(period) - expected) <= floor;
        Reason reason = Reason.NONE;
        if (band.excludes(values.at(period))) {
            reason = Reason.OUTSIDE_BAND;
        } else if (!withinFloor && driftBand.excludes(drift.at(period))) {
            reason = Reason.DRIFTED;
        }
        return new Finding(expected, band, drift.at(period), reason);
    }

    private double drift(int period) {
        if (driftWidth < FEWEST_FOR_DRIFT) {
            return Double.NaN;
        }
        Sample differences = new Sample(period + 1 - driftWidth, period + 1, i -> values.at(i) - forecast.at(i));
        return 2 * differences.size() > driftWidth ? differences.median() : Double.NaN;
    }

    private Range watched(Range range) {
        return switch (anomaly.direction()) {
            case BOTH -> range;
            case DROP -> new Range(range.low(), Double.POSITIVE_INFINITY);
            case SPIKE -> new Range(Double.NEGATIVE_INFINITY, range.high());
        };
    }
}
