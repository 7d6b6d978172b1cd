package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.anomaly.Detector;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Criterion;
import java.time.Duration;

/** Judges the periods of one key. A verdict does not depend on later periods, nor on those beyond {@link #reach}. */
interface Judge {
    Verdict at(int period);

    /** Whether a monthly load was due in the period, and did not come. */
    default boolean missesMonthlyLoad(int period) {
        return false;
    }

    static Judge of(JudgedKey subject, Criterion.Periodic criterion) {
        if (criterion instanceof Criterion.Baseline baseline) {
            return new BaselineJudge(subject, baseline);
        }
        return criterion instanceof Criterion.Trend trend
                ? new TrendJudge(subject, trend)
                : new AnomalyJudge(subject, (Criterion.Anomaly) criterion);
    }

    /** How far before the start of a period its verdict looks. */
    static Duration reach(Criterion.Periodic criterion, boolean hasCalendar) {
        if (criterion instanceof Criterion.Baseline baseline) {
            return BaselineJudge.reach(baseline, hasCalendar);
        }
        return criterion instanceof Criterion.Trend trend ? trend.over() : Detector.reach(criterion.per());
    }
}
