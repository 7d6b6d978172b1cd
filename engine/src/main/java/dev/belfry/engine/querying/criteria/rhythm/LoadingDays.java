package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.engine.querying.criteria.series.DayOfMonth;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The days on which a load comes: some days of the week, or some days of the month.
 *
 * @param ofMonth how the days of a month are numbered; null for days of the week
 * @param numbers one bit for each number that has a load
 */
record LoadingDays(@Nullable DayOfMonth ofMonth, long numbers) {
    private static final int EVERY_DAY = 0b1111_1110;
    private static final int FEWEST_MONTHS = 3;

    /** A load is no longer expected once it has failed to come this many times in a row. */
    static final int GIVEN_UP = 3;

    record Day(LocalDate date, boolean loaded) {}

    /**
     * The numbering that explains the days best, or every day if even that leaves many loads unexplained.
     *
     * @param days in order
     */
    static LoadingDays learn(List<Day> days) {
        long loads = days.stream().filter(Day::loaded).count();
        LoadingDays best = new LoadingDays(null, loadedNumbers(days, day -> number(null, day), 2));
        for (DayOfMonth ofMonth : loads * 5 < days.size() ? DayOfMonth.values() : new DayOfMonth[0]) {
            LoadingDays monthly = new LoadingDays(ofMonth, loadedNumbers(days, ofMonth::number, FEWEST_MONTHS) & ~1L);
            // A load every two weeks looks like two named days of the month for months on end.
            boolean ambiguous = ofMonth == DayOfMonth.NAMED_DAY && Long.bitCount(monthly.numbers) > 1;
            best = !ambiguous && monthly.errors(days) < best.errors(days) ? monthly : best;
        }
        LoadingDays chosen = best;
        long unexplained = days.stream()
                .filter(day -> day.loaded() && !chosen.includes(day.date()))
                .count();
        return unexplained > Math.max(1, loads / 16) || best.numbers == 0 ? new LoadingDays(null, EVERY_DAY) : best;
    }

    boolean includes(LocalDate day) {
        return (numbers >> number(ofMonth, day) & 1) == 1;
    }

    /** "every day", "on weekdays", "on the last day of the month". */
    String describe() {
        IntStream set = IntStream.range(1, Long.SIZE).filter(number -> (numbers >> number & 1) == 1);
        return ofMonth == null
                ? describe(set.mapToObj(DayOfWeek::of).collect(Collectors.toSet()))
                : "on " + set.mapToObj(ofMonth::describe).collect(Collectors.joining(" and ")) + " of the month";
    }

    static String describe(Set<DayOfWeek> days) {
        if (days.size() == 7) {
            return "every day";
        }
        if (days.equals(EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY))) {
            return "on weekdays";
        }
        List<String> names = days.stream()
                .sorted()
                .map(day -> day.getDisplayName(TextStyle.FULL, Locale.ENGLISH) + "s")
                .toList();
        int last = names.size() - 1;
        return "on " + String.join(", ", names.subList(0, last)) + (last > 0 ? " and " : "") + names.get(last);
    }

    private long errors(List<Day> days) {
        return days.stream().filter(day -> day.loaded() != includes(day.date())).count();
    }

    private static int number(@Nullable DayOfMonth ofMonth, LocalDate day) {
        return ofMonth == null ? day.getDayOfWeek().getValue() : ofMonth.number(day);
    }

    /** One bit for each number that had a load on most of its days, and at least {@code fewest} times. */
    private static long loadedNumbers(List<Day> days, ToIntFunction<LocalDate> numbering, int fewest) {
        int[] seen = new int[Long.SIZE];
        int[] loaded = new int[Long.SIZE];
        int[] missedInARow = new int[Long.SIZE];
        for (Day day : days) {
            int number = numbering.applyAsInt(day.date());
            seen[number]++;
            loaded[number] += day.loaded() ? 1 : 0;
            missedInARow[number] = day.loaded() ? 0 : missedInARow[number] + 1;
        }
        long numbers = 0;
        for (int number = 0; number < Long.SIZE; number++) {
            if (2 * loaded[number] > seen[number] && loaded[number] >= fewest && missedInARow[number] < GIVEN_UP) {
                numbers |= 1L << number;
            }
        }
        return numbers;
    }
}
