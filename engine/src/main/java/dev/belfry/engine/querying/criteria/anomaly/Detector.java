package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.anomaly.MonthlyEffect.Expectation;
import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;
import dev.belfry.rules.criteria.Anomaly;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/**
 * Finds the unusual periods of one series. A period is unusual if it strays much further from its {@link Forecast} and
 * any {@link MonthlyEffect} than the series {@link UsualDeviation usually does}, or if one of a few signals breaks its
 * {@link RecordRange}: the value, its jump from the last hour, or the last hours' drift from the forecast. Nothing is
 * trained: a finding depends on the {@link #reach} up to its period, and on nothing else.
 */
public final class Detector {
    private static final Duration DAY = Duration.ofDays(1);

    /** Extra days of history, for a first day that is not whole, the width of a drift and the search for an onset. */
    private static final int SPARE_DAYS = 3;

    /** A value within this share of the expected one is never unusual. */
    private static final double ALWAYS_FINE = 0.01;

    /** An incident ends once the series is back within this share of its margins. */
    private static final double TO_RECOVER = 0.5;

    private static final int DRIFT_HOURS = 4;
    private static final int FEWEST_IN_SIGNAL = 4;
    private static final int MOST_IN_SIGNAL = 48;
    private static final int ENOUGH_PERIODS = 500;

    /** Two or three months say little of how much a monthly effect varies, so it may stray by a factor of 1.6. */
    private static final double MONTHLY_REACH = 0.47;

    public enum Reason {
        NONE,
        OUTSIDE_BAND,
        JUMPED,
        DRIFTED,
        NOT_RECOVERED
    }

    /**
     * @param expected NaN if the period cannot be judged yet
     * @param day the day of the month that the expected value is for, such as "the last day"; empty on an ordinary one
     * @param change the jump, or the drift over the last {@link #driftWidth} periods, if that is the reason
     */
    public record Finding(double expected, String day, Range band, Reason reason, double change) {
        static final Finding UNKNOWN = new Finding(Double.NaN, "", Range.ANY, Reason.NONE, 0);

        public boolean isUnusual() {
            return reason != Reason.NONE;
        }

        Finding because(Reason why, double by) {
            return new Finding(expected, day, band, why, by);
        }
    }

    private record Signal(Reason reason, LazyNumbers readings, RecordRange records) {}

    private final NumberedPeriods timeline;
    private final Anomaly anomaly;
    private final LazyNumbers values;
    private final Forecast forecast;
    private final UsualDeviation deviation;
    private final RecordRange valueRecords;
    private final List<Signal> signals = new ArrayList<>();
    private final LazyNumbers onsets;
    private final LazyNumbers unsettled;

    /** The last period that {@link #at} found normal. No incident can linger into the one after it. */
    private int lastNormal = Integer.MIN_VALUE;

    /** @param series NaN for a period that is not to be learned from */
    public Detector(NumberedPeriods timeline, IntToDoubleFunction series, Anomaly anomaly) {
        this.timeline = timeline;
        this.anomaly = anomaly;
        values = new LazyNumbers(timeline.size(), series);
        forecast = new Forecast(timeline, values);
        deviation = new UsualDeviation(timeline, values, forecast);
        valueRecords = new RecordRange(timeline, values, 1);
        onsets = new LazyNumbers(timeline.size(), i -> find(i, tolerance()).isUnusual() ? 1 : 0);
        unsettled = new LazyNumbers(
                timeline.size(), i -> find(i, tolerance() * TO_RECOVER).isUnusual() ? 1 : 0);
        if (timeline.periodsPerDay() >= 24) {
            addSignal(Reason.JUMPED, 1, i -> values.at(i) - median(i - width(1), i, values));
            IntToDoubleFunction miss = i -> values.at(i) - forecast.at(i);
            addSignal(Reason.DRIFTED, driftWidth(), i -> median(i + 1 - driftWidth(), i + 1, miss));
        }
    }

    /** How far before the start of a period its finding looks. */
    public static Duration reach(Duration per) {
        if (per.compareTo(DAY) > 0) {
            return per.multipliedBy(2L * NumberedPeriods.LATELY + SPARE_DAYS);
        }
        int periodsPerDay = (int) (DAY.toSeconds() / per.toSeconds());
        int days = UsualDeviation.days(periodsPerDay, false) + Forecast.reach(periodsPerDay);
        return Duration.ofDays(Math.max(days, MonthlyEffect.reach(periodsPerDay)) + SPARE_DAYS);
    }

    /** How old a series must be for its periods to be judged: a week, or as little as two days of short periods. */
    public int warmUp() {
        int day = timeline.periodsPerDay();
        return Math.max(2 * day, Math.min(7 * day, ENOUGH_PERIODS));
    }

    public int driftWidth() {
        return width(DRIFT_HOURS);
    }

    public Finding at(int period) {
        Finding finding = find(period, tolerance());
        if (finding.isUnusual()) {
            return finding;
        }
        if (period != lastNormal + 1 && lingers(period)) {
            return finding.because(Reason.NOT_RECOVERED, 0);
        }
        lastNormal = period;
        return finding;
    }

    /** A series that hovers at the edge of its band makes one incident, until it has been halfway back for an hour. */
    private boolean lingers(int period) {
        int calmNeeded = Math.max(1, timeline.periodsPerDay() / 24);
        int earliest = Math.max(0, period - timeline.periodsPerDay());
        int calm = 0;
        for (int i = period; i > earliest; i--) {
            calm = unsettled.at(i) > 0 ? 0 : calm + 1;
            if (calm == calmNeeded) {
                return false;
            }
            if (onsets.at(i - 1) > 0) {
                return true;
            }
        }
        return false;
    }

    private Finding find(int period, double tolerance) {
        double ordinary = forecast.at(period);
        if (Double.isNaN(ordinary)) {
            return Finding.UNKNOWN;
        }
        Finding finding = find(period, ordinary, tolerance);
        if (!finding.isUnusual() || timeline.periods().spanDays()) {
            return finding;
        }
        if (forecast.weekendMayExplain(period, values.at(period) - ordinary)) {
            return Finding.UNKNOWN;
        }
        // Monthly effects can fall on the same weekday in most of the last weeks, and the forecast then follows them.
        double plain = forecast.without(period, monthly(period)::wasDue);
        Finding second = plain == ordinary || Double.isNaN(plain) ? finding : find(period, plain, tolerance);
        return second.isUnusual() ? finding : second;
    }

    private MonthlyEffect monthly(int period) {
        return new MonthlyEffect(timeline, values, forecast, deviation, period);
    }

    /** Of the values that the period may have, it takes one that fits, or else the nearest. */
    private Finding find(int period, double ordinary, double tolerance) {
        List<Expectation> monthly =
                timeline.periods().spanDays() ? List.of() : monthly(period).expectations(ordinary);
        double value = values.at(period);
        Range band = deviation
                .around(period, ordinary, tolerance * deviation.reach(period))
                .within(valueRecords.at(period, ordinary, tolerance));
        Finding asOnAnyDay = withSignals(period, judge(value, ordinary, "", band), tolerance);
        if (monthly.isEmpty()) {
            return asOnAnyDay;
        }
        // If a series is empty except for its monthly load, its usual deviation is that load, which would excuse
        // anything.
        double reach =
                deviation.reach(period) > MONTHLY_REACH && ordinary != 0 ? deviation.reach(period) : MONTHLY_REACH;
        Stream<Finding> withEffects = monthly.stream()
                .map(effect -> judge(
                        value,
                        effect.value(),
                        effect.day(),
                        deviation.around(period, effect.value(), tolerance * reach)));
        return (monthly.stream().anyMatch(Expectation::certain)
                        ? withEffects
                        : Stream.concat(Stream.of(asOnAnyDay), withEffects))
                .min(Comparator.comparing(Finding::isUnusual)
                        .thenComparing(finding -> finding.isUnusual() ? Math.abs(value - finding.expected()) : 0))
                .orElseThrow();
    }

    private Finding judge(double value, double expected, String day, Range usual) {
        Range band = watched(usual.including(Range.around(expected, slack(expected))));
        return new Finding(expected, day, band, band.excludes(value) ? Reason.OUTSIDE_BAND : Reason.NONE, 0);
    }

    /**
     * A signal counts only while the period itself is off in the same direction, so that a return to normal does not
     * alert.
     */
    private Finding withSignals(int period, Finding finding, double tolerance) {
        double miss = values.at(period) - finding.expected();
        if (finding.isUnusual()
                || !watched(Range.around(0, slack(finding.expected()))).excludes(miss)) {
            return finding;
        }
        for (Signal signal : signals) {
            double reading = signal.readings().at(period);
            if (Math.abs(reading) > slack(finding.expected())
                    && miss / reading > 0.5
                    && signal.records().isBroken(period, tolerance)) {
                return finding.because(signal.reason(), reading);
            }
        }
        return finding;
    }

    private void addSignal(Reason reason, int width, IntToDoubleFunction reading) {
        LazyNumbers readings = new LazyNumbers(timeline.size(), reading);
        signals.add(new Signal(reason, readings, new RecordRange(timeline, readings, width)));
    }

    /** NaN unless most of the numbers are known. */
    private static double median(int from, int to, IntToDoubleFunction numbers) {
        Sample sample = new Sample(from, to, numbers);
        return 2 * sample.size() > to - from ? sample.median() : Double.NaN;
    }

    private int width(int hours) {
        return Math.max(FEWEST_IN_SIGNAL, Math.min(MOST_IN_SIGNAL, timeline.periodsPerDay() * hours / 24));
    }

    private double tolerance() {
        return anomaly.sensitivity().margin();
    }

    private double slack(double expected) {
        return Math.max(anomaly.floor().doubleValue(), ALWAYS_FINE * Math.abs(expected));
    }

    private Range watched(Range range) {
        return switch (anomaly.direction()) {
            case BOTH -> range;
            case DROP -> new Range(range.low(), Double.POSITIVE_INFINITY);
            case SPIKE -> new Range(Double.NEGATIVE_INFINITY, range.high());
        };
    }
}
