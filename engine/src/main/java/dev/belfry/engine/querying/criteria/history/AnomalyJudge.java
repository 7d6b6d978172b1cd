package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.anomaly.Detector;
import dev.belfry.engine.querying.criteria.anomaly.Range;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code anomaly}: the {@link Detector}'s findings as verdicts. */
final class AnomalyJudge implements Judge {
    private static final int FEWEST_TRAINING_VALUES = 5;

    private final JudgedKey subject;
    private final Anomaly anomaly;
    private final Detector detector;

    AnomalyJudge(JudgedKey subject, Anomaly anomaly) {
        this.subject = subject;
        this.anomaly = anomaly;
        this.detector = new Detector(subject.timeline(), subject.series()::approximately, anomaly);
    }

    @Override
    public Verdict at(int period) {
        BigDecimal value = subject.series().value(period);
        if (value == null) {
            return subject.valueless(period);
        }
        if (period - subject.series().birth() < detector.warmUp() || !hasTrainingValues(period)) {
            return subject.learning(
                    period, Durations.format(anomaly.per().multipliedBy(detector.warmUp())) + " of history");
        }
        Detector.Finding finding = detector.at(period);
        if (Double.isNaN(finding.expected())) {
            return subject.learning(period, "earlier values at this time of the week");
        }
        return subject.judged(finding.isUnusual(), value, () -> evidence(period, value, finding));
    }

    @Override
    public boolean missesMonthlyLoad(int period) {
        return at(period).status() == Verdict.Status.BREACH
                && !detector.at(period).day().isEmpty();
    }

    private boolean hasTrainingValues(int period) {
        NumberedPeriods timeline = subject.timeline();
        int first = timeline.firstOf(Math.max(0, timeline.dayOf(period) - NumberedPeriods.LATELY));
        int trainingValues = 0;
        for (int i = period - 1; i >= first && trainingValues < FEWEST_TRAINING_VALUES; i--) {
            trainingValues += subject.series().trainingValue(i) == null ? 0 : 1;
        }
        return trainingValues == FEWEST_TRAINING_VALUES;
    }

    private Evidence evidence(int period, BigDecimal value, Detector.Finding finding) {
        Range band = finding.band();
        Double low = Double.isFinite(band.low()) ? band.low() : null;
        Double high = Double.isFinite(band.high()) ? band.high() : null;
        String usual = describe(low, high);
        String remark = switch (finding.reason()) {
            case NONE -> "";
            case OUTSIDE_BAND -> value.doubleValue() < band.low() ? ", unusually low" : ", unusually high";
            case NOT_RECOVERED -> ", not yet back to normal";
            case JUMPED ->
                ", after an unusual %s of %s"
                        .formatted(finding.change() < 0 ? "fall" : "rise", Figures.of(Math.abs(finding.change())));
            case DRIFTED ->
                ", and for %s it has been unusually %s, by about %s"
                        .formatted(
                                Durations.format(anomaly.per().multipliedBy(detector.driftWidth())),
                                finding.change() < 0 ? "low" : "high",
                                Figures.of(Math.abs(finding.change())));
        };
        String day = finding.day().isEmpty() ? "" : " on " + finding.day() + " of the month";
        String message = subject.during(period) + " is " + Figures.of(value) + remark + "; expected about "
                + Figures.of(finding.expected()) + day + " (" + usual + ")";
        return new Evidence(message, Figures.of(value), usual, new Evidence.Band(low, high), null, null, List.of());
    }

    private static String describe(@Nullable Double low, @Nullable Double high) {
        if (low == null) {
            return high == null ? "no band yet" : "at most " + Figures.of(high);
        }
        return high == null ? "at least " + Figures.of(low) : Figures.of(low) + " to " + Figures.of(high);
    }
}
