package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.DayOfMonth;
import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.Months;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** What the same day of the last few months says of one period: a month-end surge, a monthly load, a monthly pause. */
final class MonthlyEffect {
    private static final int[] NEIGHBOURS = {-14, -7, 7, 14};

    /**
     * A value that the period may have.
     *
     * @param day such as "the last day"
     * @param certain whether the effect must come; otherwise an ordinary value is fine too
     */
    record Expectation(double value, String day, boolean certain) {}

    /** One earlier month's value, and what the same time held in the weeks around it. */
    private record Month(int day, double value, double ordinary, int direction) {}

    private final NumberedPeriods timeline;
    private final LazyNumbers values;
    private final UsualDeviation deviation;
    private final Months dates;
    private final int period;
    private final int today;

    MonthlyEffect(NumberedPeriods timeline, LazyNumbers values, UsualDeviation deviation, int period) {
        this.timeline = timeline;
        this.values = values;
        this.deviation = deviation;
        this.dates = timeline.months();
        this.period = period;
        this.today = timeline.dayOf(period);
    }

    /** How many days before its own a period draws on. Short periods make do with two months, to read less. */
    static int reach(int periodsPerDay) {
        return 31 * months(periodsPerDay) + 14;
    }

    private static int months(int periodsPerDay) {
        return periodsPerDay == 1 ? 3 : 2;
    }

    /** @param ordinary the period's forecast */
    List<Expectation> expectations(double ordinary) {
        List<Expectation> expectations = new ArrayList<>();
        for (DayOfMonth numbering : DayOfMonth.values()) {
            int number = dates.number(today, numbering);
            List<Month> months = months(numbering, number);
            for (int direction = -1; direction <= 1 && !months.isEmpty(); direction += 2) {
                List<Month> alike = moving(months, direction);
                // A rise that came in half of the months may come again. A fall may have been an outage, so it takes
                // all.
                boolean possible = direction > 0
                        ? 2 * alike.size() >= months.size()
                        : alike.size() == months.size() && alike.size() >= 2;
                if (possible) {
                    boolean certain = alike.size() >= (direction > 0 ? 2 : 3)
                            && !isAmbiguous(alike, direction)
                            && !isChance(alike);
                    ToDoubleFunction<Month> added = month -> ordinary + month.value() - month.ordinary();
                    ToDoubleFunction<Month> scaled = month -> month.ordinary() == 0
                            ? added.applyAsDouble(month)
                            : ordinary * month.value() / month.ordinary();
                    for (ToDoubleFunction<Month> effect : List.of(scaled, added)) {
                        double value = new Sample(0, alike.size(), i -> effect.applyAsDouble(alike.get(i))).median();
                        expectations.add(new Expectation(value, numbering.describe(number), certain));
                    }
                }
            }
        }
        return expectations;
    }

    /** Whether another numbering explains those days as well, and has its day of this month on another date. */
    private boolean isAmbiguous(List<Month> alike, int direction) {
        return Arrays.stream(DayOfMonth.values())
                .anyMatch(other -> alike.stream().anyMatch(month -> {
                    int number = dates.number(month.day(), other);
                    List<Month> rivals = moving(months(other, number), direction);
                    // In a surge of several days, the other numbering's day of this month is one of the surge too.
                    return number != dates.number(today, other)
                            && rivals.size() >= alike.size()
                            && moving(months(other, dates.number(today, other)), direction)
                                            .size()
                                    < alike.size();
                }));
    }

    /** Whether a series that is mostly empty has so many events that some were bound to fall on the same day. */
    private boolean isChance(List<Month> alike) {
        return alike.get(0).ordinary() == 0
                && IntStream.rangeClosed(1, 31 * months(timeline.periodsPerDay()))
                                .filter(back -> Math.abs(value(today - back)) > 0)
                                .count()
                        > 2L * alike.size();
    }

    /** The earlier months in which the day of this number has something to tell, latest first. */
    private List<Month> months(DayOfMonth numbering, int number) {
        List<Month> months = new ArrayList<>();
        for (int back = 1; number > 0 && back <= months(timeline.periodsPerDay()); back++) {
            int day = dates.earlier(today, back, numbering, number);
            double value = value(day);
            if (!Double.isNaN(value)) {
                Sample around = new Sample(0, NEIGHBOURS.length, i -> value(day + NEIGHBOURS[i]));
                // One neighbour may be an outage or another monthly day, so the value must stand out from the rest.
                int direction = standsOut(value, around.upperQuartile()) > 0
                        ? 1
                        : Math.min(0, standsOut(value, around.lowerQuartile()));
                months.add(new Month(day, value, around.median(), direction));
            }
        }
        return months;
    }

    /** 1 if the value is clearly above the other, -1 if it is clearly below, and else 0. */
    private int standsOut(double value, double other) {
        double stray = deviation.stray(period, value, other);
        return other == 0 || Math.abs(stray) > deviation.reach(period) / 2 ? (int) Math.signum(stray) : 0;
    }

    private static List<Month> moving(List<Month> months, int direction) {
        List<Month> moving = new ArrayList<>(months);
        moving.removeIf(month -> month.direction() != direction);
        return moving;
    }

    /** At the period's time of an earlier day. */
    private double value(int day) {
        boolean inReach = day >= 0 && day < today && today - day <= reach(timeline.periodsPerDay());
        return inReach ? values.at(timeline.sameTime(period, today - day)) : Double.NaN;
    }
}
