package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;
import java.util.function.IntPredicate;

/**
 * What a period is expected to hold: the median of the same time in each of the last few weeks, each scaled by the
 * growth since that week, and of the last week's usual value at that time of day.
 */
final class Forecast {
    private static final int WEEK = 7;
    private static final int MOST_VOTES = 5;
    private static final int TREND_STEP = 4;

    /** Growth is measured over the last week, or over the last three days if those differ from it by this factor. */
    private static final double NEW_LEVEL = 1.1;

    private static final int NEW_LEVEL_DAYS = 3;

    private final NumberedPeriods timeline;
    private final int weeks;
    private final LazyNumbers values;
    private final LazyNumbers medians;
    private final LazyNumbers means;
    private final LazyNumbers growth;
    private final LazyNumbers latestGrowth;
    private final LazyNumbers expected;

    Forecast(NumberedPeriods timeline, LazyNumbers values) {
        this.timeline = timeline;
        this.values = values;
        weeks = weeks(timeline.periodsPerDay());
        int days = timeline.days();
        medians = new LazyNumbers(days, day -> timeline.during(day, values).median());
        means = new LazyNumbers(days, day -> timeline.during(day, values).mean());
        growth = new LazyNumbers(days * weeks, i -> growth(i / weeks, i % weeks + 1, WEEK));
        latestGrowth = new LazyNumbers(days * weeks, i -> growth(i / weeks, i % weeks + 1, NEW_LEVEL_DAYS));
        expected = new LazyNumbers(timeline.size(), period -> without(period, earlier -> false));
    }

    /** How many days before its own a period's forecast draws on. */
    static int reach(int periodsPerDay) {
        return (weeks(periodsPerDay) + 1) * WEEK;
    }

    /**
     * The forecast is a median of five values. With daily periods a fifth week takes the place of the usual value at
     * that time of day.
     */
    private static int weeks(int periodsPerDay) {
        return periodsPerDay == 1 ? MOST_VOTES : MOST_VOTES - 1;
    }

    /** NaN while there is too little history. */
    double at(int period) {
        return expected.at(period);
    }

    /** @param leftOut takes how many days before the period's an earlier week's day is */
    double without(int period, IntPredicate leftOut) {
        if (timeline.periods().spanDays()) {
            return alongTrend(period);
        }
        double daily = new Sample(1, WEEK + 1, days -> values.at(timeline.sameTime(period, days))).median();
        double usual = fromWeeks(period, daily, growth, leftOut);
        if (!hasNewLevel(timeline.dayOf(period))) {
            return usual;
        }
        // After a change of level, both staying there and going back are as expected, so the nearer one counts.
        double latest = fromWeeks(period, daily, latestGrowth, leftOut);
        return Math.abs(values.at(period) - latest) < Math.abs(values.at(period) - usual) ? latest : usual;
    }

    /**
     * Whether a weekend that is quieter than the week would explain this miss. It can only while no earlier week is
     * known, and the forecast comes mostly from weekdays for a weekend, or from a weekend for a weekday.
     */
    boolean weekendMayExplain(int period, double miss) {
        if (new Sample(1, weeks + 1, back -> values.at(timeline.sameTime(period, back * WEEK))).size() > 0) {
            return false;
        }
        Sample weekends = new Sample(1, WEEK, back -> {
            int earlier = timeline.sameTime(period, back);
            return Double.isNaN(values.at(earlier)) ? Double.NaN : timeline.isOnWeekend(earlier) ? 1 : 0;
        });
        return timeline.isOnWeekend(period) ? miss < 0 && weekends.mean() <= 0.5 : miss > 0 && weekends.mean() >= 0.5;
    }

    private double fromWeeks(int period, double daily, LazyNumbers grown, IntPredicate leftOut) {
        double[] votes = new double[MOST_VOTES];
        int known = 0;
        for (int back = 1; back <= weeks; back++) {
            double then = values.at(timeline.sameTime(period, back * WEEK));
            if (!Double.isNaN(then) && !leftOut.test(back * WEEK)) {
                votes[known++] = then * grown.at(timeline.dayOf(period) * weeks + back - 1);
            }
        }
        // The usual value at this time of day is wrong at weekends, so it is left out where it would be half of the
        // median.
        if (known != 1 && known < MOST_VOTES) {
            votes[known++] = daily;
        }
        return new Sample(0, known, i -> votes[i]).median();
    }

    private boolean hasNewLevel(int day) {
        int moved = 0;
        for (int i = day * weeks; i < (day + 1) * weeks; i++) {
            double ratio = latestGrowth.at(i) / growth.at(i);
            moved += ratio > NEW_LEVEL || ratio < 1 / NEW_LEVEL ? 1 : 0;
        }
        return moved > 0;
    }

    /** The level of so many days before this one, over that of the same days some weeks earlier. */
    private double growth(int day, int back, int days) {
        double[] ratios = new double[days];
        int known = 0;
        for (int recent = day - 1; recent >= day - WEEK && known < days; recent--) {
            double ratio = ratio(medians, recent, back * WEEK);
            // A series that is empty for most of the day has a median of 0.
            ratio = Double.isNaN(ratio) ? ratio(means, recent, back * WEEK) : ratio;
            if (!Double.isNaN(ratio)) {
                ratios[known++] = ratio;
            }
        }
        return known < NEW_LEVEL_DAYS ? 1 : new Sample(0, known, i -> ratios[i]).median();
    }

    /** For periods longer than a day: the last seven, each scaled by the usual growth from one to the next. */
    private double alongTrend(int period) {
        Sample growths = new Sample(period - WEEK, period, earlier -> ratio(values, earlier, TREND_STEP));
        double step = growths.size() < NEW_LEVEL_DAYS ? 1 : Math.pow(growths.median(), 1.0 / TREND_STEP);
        return new Sample(1, WEEK + 1, back -> values.at(period - back) * Math.pow(step, back)).median();
    }

    /** NaN if either level is 0, since that is an outage or a day off and says nothing of growth. */
    private static double ratio(LazyNumbers levels, int index, int back) {
        double ratio = levels.at(index) / levels.at(index - back);
        return ratio > 0 && Double.isFinite(ratio) ? ratio : Double.NaN;
    }
}
