package dev.belfry.engine.querying.criteria.anomaly;

import dev.belfry.engine.querying.criteria.series.DayOfMonth;
import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** What the same day of the last few months says of one period: a month-end surge, a monthly load, a monthly pause. */
final class MonthlyEffect {
    private static final int[] NEIGHBOURS = {-14, -7, 7, 14};
    private static final List<DayOfMonth> NUMBERINGS = List.of(DayOfMonth.values());

    /**
     * A value that the period may have.
     *
     * @param day such as "the last day"
     * @param certain whether the effect must come; otherwise an ordinary value is fine too
     */
    record Expectation(double value, String day, boolean certain) {}

    /**
     * One earlier month's value, and what the same time held in the weeks around it.
     *
     * @param direction 1 if the value is clearly above those weeks, -1 if it is clearly below, and else 0
     */
    private record Month(int day, double value, double ordinary, int direction) {
        double addedTo(double level) {
            return level + value - ordinary;
        }

        double scaling(double level) {
            return ordinary == 0 ? addedTo(level) : level * value / ordinary;
        }
    }

    private final NumberedPeriods timeline;
    private final LazyNumbers values;
    private final Forecast forecast;
    private final UsualDeviation deviation;
    private final int period;
    private final int today;

    MonthlyEffect(
            NumberedPeriods timeline, LazyNumbers values, Forecast forecast, UsualDeviation deviation, int period) {
        this.timeline = timeline;
        this.values = values;
        this.forecast = forecast;
        this.deviation = deviation;
        this.period = period;
        this.today = timeline.dayOf(period);
    }

    /** How many days before its own a period draws on. Short periods make do with two months, to read less. */
    static int reach(int periodsPerDay) {
        return 31 * monthsBack(periodsPerDay) + 14;
    }

    private static int monthsBack(int periodsPerDay) {
        return periodsPerDay == 1 ? 3 : 2;
    }

    /** @param ordinary the period's forecast */
    List<Expectation> expectations(double ordinary) {
        List<Expectation> expectations = new ArrayList<>();
        for (DayOfMonth numbering : NUMBERINGS) {
            int number = number(today, numbering);
            List<Month> months = months(today, numbering, number);
            for (int direction = -1; direction <= 1; direction += 2) {
                List<Month> alike = moving(months, direction);
                // A rise in half of the months may come again. A fall may have been an outage, so all must have it.
                boolean possible = direction > 0
                        ? !alike.isEmpty() && 2 * alike.size() >= months.size()
                        : alike.size() == months.size() && alike.size() >= 2;
                if (possible) {
                    boolean certain = alike.size() >= (direction > 0 ? 2 : 3)
                            && !mayFallOnAnotherDay(alike, alike.size() == months.size())
                            && !isChance(alike);
                    String day = numbering.describe(number);
                    expectations.add(new Expectation(median(alike, month -> month.scaling(ordinary)), day, certain));
                    expectations.add(new Expectation(median(alike, month -> month.addedTo(ordinary)), day, certain));
                }
            }
        }
        return expectations;
    }

    /** Whether the day so many days before the period's had stood out in half of the months before it. */
    boolean wasDue(int daysEarlier) {
        int day = today - daysEarlier;
        return NUMBERINGS.stream()
                .map(numbering -> months(day, numbering, number(day, numbering)))
                .anyMatch(months -> !months.isEmpty() && 2 * moving(months, 0).size() <= months.size());
    }

    /**
     * Whether another numbering explains the earlier months as well. If the effect came in every month, that excuses it
     * only while the other numbering's day is still to come, or if it came on that day.
     */
    private boolean mayFallOnAnotherDay(List<Month> alike, boolean everyMonth) {
        int direction = alike.get(0).direction();
        for (DayOfMonth other : NUMBERINGS) {
            // In a surge of several days, today is one of the surge by the other numbering too.
            if (moving(months(today, other, number(today, other)), direction).size() >= alike.size()) {
                continue;
            }
            for (Month month : alike) {
                int number = number(month.day(), other);
                if (moving(months(today, other, number), direction).size() >= alike.size()
                        && !(everyMonth
                                && passedWithout(timeline.months().earlier(today, 0, other, number), direction))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean passedWithout(int day, int direction) {
        double value = value(day);
        return !Double.isNaN(value)
                && standsOut(value, forecast.at(timeline.sameTime(period, today - day))) != direction;
    }

    /** Whether a series that is mostly empty has so many events that some were bound to fall on the same day. */
    private boolean isChance(List<Month> alike) {
        return alike.get(0).ordinary() == 0
                && IntStream.rangeClosed(1, 31 * monthsBack(timeline.periodsPerDay()))
                                .filter(back -> Math.abs(value(today - back)) > 0)
                                .count()
                        > 2L * alike.size();
    }

    /** The months before that of a day in which the day of this number has a value, latest first. */
    private List<Month> months(int before, DayOfMonth numbering, int number) {
        List<Month> months = new ArrayList<>();
        for (int back = 1; back <= monthsBack(timeline.periodsPerDay()); back++) {
            int day = timeline.months().earlier(before, back, numbering, number);
            if (!Double.isNaN(value(day))) {
                months.add(month(day));
            }
        }
        return months;
    }

    private Month month(int day) {
        double value = value(day);
        Sample around = new Sample(0, NEIGHBOURS.length, i -> value(day + NEIGHBOURS[i]));
        // One neighbour may be an outage or another monthly day, so the value must stand out from the rest.
        double above = around.upperQuartile();
        double below = around.lowerQuartile();
        int direction = value > above ? standsOut(value, above) : value < below ? standsOut(value, below) : 0;
        return new Month(day, value, around.median(), direction);
    }

    /** 1 if the value is clearly above the other, -1 if it is clearly below, and else 0. */
    private int standsOut(double value, double other) {
        double stray = deviation.stray(period, value, other);
        return other == 0 || Math.abs(stray) > deviation.reach(period) / 2 ? (int) Math.signum(stray) : 0;
    }

    private static List<Month> moving(List<Month> months, int direction) {
        List<Month> moving = new ArrayList<>();
        for (Month month : months) {
            if (month.direction() == direction) {
                moving.add(month);
            }
        }
        return moving;
    }

    private static double median(List<Month> months, ToDoubleFunction<Month> figure) {
        return new Sample(0, months.size(), i -> figure.applyAsDouble(months.get(i))).median();
    }

    private int number(int day, DayOfMonth numbering) {
        return timeline.months().number(day, numbering);
    }

    /** At the period's time of an earlier day. */
    private double value(int day) {
        boolean inReach = day >= 0 && day < today && today - day <= reach(timeline.periodsPerDay());
        return inReach ? values.at(timeline.sameTime(period, today - day)) : Double.NaN;
    }
}
