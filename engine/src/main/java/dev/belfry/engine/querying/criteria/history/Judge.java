package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.anomaly.Detector;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Periodic;
import dev.belfry.rules.criteria.Trend;
import java.time.Duration;

/** Judges the periods of one key. A verdict does not depend on later periods, nor on those beyond {@link #reach}. */
interface Judge {
    Verdict at(int period);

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
        if (criterion instanceof Baseline baseline) {
            return BaselineJudge.reach(baseline, hasCalendar);
        }
        return criterion instanceof Trend trend ? trend.over() : Detector.reach(criterion.per());
    }
}
