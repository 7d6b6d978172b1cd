package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;

/**
 * What a period is expected to hold: the median of the same time in each of the last four weeks, scaled to the level of
 * the last few days, and of the last week's usual value at that time of day.
 */
final class Forecast {
    private static final int WEEK = 7;
    private static final int WEEKS = 4;
    private static final int LEVEL_DAYS = 3;

    /** How many days before its own a period's forecast draws on. */
    static final int REACH = WEEKS * WEEK + LEVEL_DAYS;

    private final NumberedPeriods timeline;
    private final LazyNumbers values;
    private final LazyNumbers levels;
    private final LazyNumbers growth;
    private final LazyNumbers expected;

    Forecast(NumberedPeriods timeline, LazyNumbers values) {
        this.timeline = timeline;
        this.values = values;
        this.levels = new LazyNumbers(
                timeline.days(), day -> timeline.during(day, values).median());
        this.growth = new LazyNumbers(timeline.days() * WEEKS, i -> growth(i / WEEKS, i % WEEKS + 1));
        this.expected = new LazyNumbers(timeline.size(), this::forecast);
    }

    /** NaN while there is nothing to go by. */
    double at(int period) {
        return expected.at(period);
    }

    private double forecast(int period) {
        double daily = new Sample(1, WEEK + 1, days -> values.at(timeline.sameTime(period, days))).median();
        if (timeline.periods().spanDays()) {
            return daily;
        }
        // The daily shape is wrong at weekends, so it votes only where the weeks can outvote it.
        Sample weekly = new Sample(1, WEEKS + 1, weeks -> fromWeek(period, weeks));
        return weekly.size() == 1
                ? weekly.median()
                : new Sample(0, WEEKS + 1, weeks -> weeks == 0 ? daily : fromWeek(period, weeks)).median();
    }

    private double fromWeek(int period, int weeks) {
        double then = values.at(timeline.sameTime(period, weeks * WEEK));
        return then * growth.at(timeline.dayOf(period) * WEEKS + weeks - 1);
    }

    /** The days before this one, over the same days some weeks earlier. A level of 0 is an outage, not a new level. */
    private double growth(int day, int weeks) {
        Sample ratios = new Sample(day - LEVEL_DAYS, day, recent -> {
            double ratio = levels.at(recent) / levels.at(recent - weeks * WEEK);
            return ratio > 0 && Double.isFinite(ratio) ? ratio : 1;
        });
        return ratios.median();
    }
}
