package dev.belfry.engine.querying.criteria.series;

import dev.belfry.rules.time.Calendar;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Consecutive periods, numbered from 0. Where a period is longer than a day, it stands for a "day" here. */
public final class NumberedPeriods {
    /** How many days count as recent. */
    public static final int LATELY = 28;

    private static final long DAY = Duration.ofDays(1).toSeconds();
    private static final DateTimeFormatter TO_THE_MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    private final Periods periods;
    private final long[] edges;
    private final long[] clocks;
    private final int[] countedBefore;
    private final int[] days;
    private final int[] dayStarts;
    private final long dayLength;
    private volatile @Nullable Months months;

    /** From the period that holds one instant to the last that has ended by the other. */
    public NumberedPeriods(Periods periods, @Nullable Calendar calendar, Instant from, Instant until) {
        this.periods = periods;
        this.edges = Stream.iterate(periods.startOf(from), edge -> !edge.isAfter(until), periods::endOf)
                .mapToLong(Instant::getEpochSecond)
                .toArray();
        this.dayLength = Math.max(DAY, periods.length().toSeconds());
        int size = edges.length - 1;
        clocks = new long[size];
        countedBefore = new int[size + 1];
        days = new int[size];
        for (int i = 0; i < size; i++) {
            clocks[i] = periods.floor(periods.clock(start(i)));
            boolean counts = periods.spanDays() || Days.counts(calendar, periods.dayOf(start(i)));
            countedBefore[i + 1] = countedBefore[i] + (counts ? 1 : 0);
            boolean newDay =
                    i > 0 && (periods.spanDays() || Math.floorDiv(clocks[i], DAY) > Math.floorDiv(clocks[i - 1], DAY));
            days[i] = i == 0 ? 0 : days[i - 1] + (newDay ? 1 : 0);
        }
        dayStarts = IntStream.rangeClosed(0, size)
                .filter(i -> i == 0 || i == size || days[i] != days[i - 1])
                .toArray();
    }

    public Periods periods() {
        return periods;
    }

    public int size() {
        return clocks.length;
    }

    /** Given {@link #size}, it returns the end of the last period. */
    public Instant start(int period) {
        return Instant.ofEpochSecond(edges[period]);
    }

    public Instant end(int period) {
        return start(period + 1);
    }

    /** The period that holds the instant: -1 before the first, {@link #size} after the last. */
    public int indexOf(Instant instant) {
        int found = Arrays.binarySearch(edges, instant.getEpochSecond());
        return found >= 0 ? found : -found - 2;
    }

    /** Whether the calendar has the period's day. */
    public boolean counts(int period) {
        return counted(period, period + 1) == 1;
    }

    /** How many periods count, from one up to but not including the other. */
    public int counted(int from, int to) {
        return countedBefore[to] - countedBefore[from];
    }

    /** The first period that starts no more than this long before the edge, by the zone's clock. */
    public int firstWithin(Duration span, int edge) {
        if (periods.months() > 0) {
            return (int) Math.max(0, edge - span.dividedBy(periods.length()));
        }
        Instant from = start(edge)
                .atZone(periods.zone())
                .minusDays(span.toDays())
                .minus(span.minusDays(span.toDays()))
                .toInstant();
        return Math.min(edge, indexOf(from.minusSeconds(1)) + 1);
    }

    /** "2024-03-21" for a day, "2024-03-21 14:00" for a part of one, "2024-03-18 to 2024-03-24" for several, "2024-03" for a month. */
    public String label(int period) {
        if (periods.months() == 1) {
            return YearMonth.from(periods.dayOf(start(period))).toString();
        }
        if (periods.spanDays()) {
            return periods.dayOf(start(period)) + " to "
                    + periods.dayOf(end(period).minusSeconds(1));
        }
        return periods.areWholeDays()
                ? periods.dayOf(start(period)).toString()
                : TO_THE_MINUTE.format(start(period).atZone(periods.zone()));
    }

    public boolean isOnWeekend(int period) {
        return periods.dayOf(start(period)).getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0;
    }

    public int days() {
        return dayStarts.length - 1;
    }

    public int dayOf(int period) {
        return days[period];
    }

    /** Given {@link #days}, it returns {@link #size}. */
    public int firstOf(int day) {
        return dayStarts[day];
    }

    /** The numbers of one day's periods. */
    public Sample during(int day, IntToDoubleFunction numbers) {
        return new Sample(firstOf(day), firstOf(day + 1), numbers);
    }

    /** For each day, a statistic of the figures of so many days before it. */
    public LazyNumbers lately(int back, IntToDoubleFunction dailyFigure, ToDoubleFunction<Sample> statistic) {
        LazyNumbers figures = new LazyNumbers(days(), dailyFigure);
        return new LazyNumbers(days(), day -> statistic.applyAsDouble(new Sample(day - back, day, figures)));
    }

    /** Only for periods of a day or less. */
    public Months months() {
        Months made = months;
        if (made == null) {
            made = new Months(periods.dayOf(start(0)), days());
            months = made;
        }
        return made;
    }

    public int periodsPerDay() {
        return (int) (dayLength / periods.length().toSeconds());
    }

    /** The period at the same time of an earlier day, or -1 if there is none. */
    public int sameTime(int period, int daysEarlier) {
        int day = days[period] - daysEarlier;
        if (day < 0) {
            return -1;
        }
        long clock = periods.floor(clocks[period] - daysEarlier * dayLength);
        int first = dayStarts[day];
        int usual = first + period - dayStarts[days[period]];
        if (usual < period && clocks[usual] == clock) {
            return usual;
        }
        return IntStream.range(first, dayStarts[day + 1])
                .filter(i -> clocks[i] == clock)
                .findFirst()
                .orElse(-1);
    }
}
