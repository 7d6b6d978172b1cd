package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.anomaly.Detector;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Periodic;
import dev.belfry.rules.criteria.Trend;
import java.time.Duration;
import java.time.Instant;

/** Judges the periods of one key. A verdict does not depend on later periods, nor on those beyond {@link #reach}. */
interface Judge {
    Verdict at(int period);

    default PeriodEvidence.Graded graded(int period, Instant start) {
        Verdict verdict = at(period);
        Evidence evidence = verdict.evidence().get();
        return new PeriodEvidence.Graded(
                start, verdict.value(), evidence.band(), evidence.grade(), verdict.severity() != null);
    }

    /** Whether a monthly load was due in the period, and did not come. */
    default boolean missesMonthlyLoad(int period) {
        return false;
    }

    static Judge of(JudgedKey subject, Periodic criterion) {
        if (criterion instanceof Baseline baseline) {
            return new BaselineJudge(subject, baseline);
        }
        return criterion instanceof Trend trend
                ? new TrendJudge(subject, trend)
                : new AnomalyJudge(subject, (Anomaly) criterion);
    }

    /** How far before the start of a period its verdict looks. */
    static Duration reach(Periodic criterion, boolean hasCalendar) {
        Duration review = criterion instanceof Baseline baseline ? BaselineJudge.review(baseline) : Duration.ZERO;
        return reachOfGrade(criterion, hasCalendar).plus(review);
    }

    /** The same for the period's own grade, which does not depend on the periods under review. */
    static Duration reachOfGrade(Periodic criterion, boolean hasCalendar) {
        if (criterion instanceof Baseline baseline) {
            return BaselineJudge.reach(baseline, hasCalendar);
        }
        return criterion instanceof Trend trend ? trend.over() : Detector.reach(criterion.per());
    }
}
