package dev.belfry.engine.querying.criteria.series;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The places of consecutive days in their months. Days are counted from 0. */
public final class Months {
    private static final int NUMBERS = Long.SIZE;

    private final int[] months;
    private final Map<DayOfMonth, int[]> numbers = new EnumMap<>(DayOfMonth.class);
    private final Map<DayOfMonth, int[]> days = new EnumMap<>(DayOfMonth.class);

    Months(LocalDate first, int size) {
        LocalDate[] dates = first.datesUntil(first.plusDays(size)).toArray(LocalDate[]::new);
        months = Arrays.stream(dates)
                .mapToInt(date -> 12 * (date.getYear() - first.getYear()) + date.getMonthValue())
                .toArray();
        for (DayOfMonth numbering : DayOfMonth.values()) {
            int[] ofDays = Arrays.stream(dates).mapToInt(numbering::number).toArray();
            int[] byNumber = new int[(months[size - 1] + 1) * NUMBERS];
            Arrays.fill(byNumber, -1);
            for (int day = 0; day < size; day++) {
                byNumber[months[day] * NUMBERS + ofDays[day]] = ofDays[day] == 0 ? -1 : day;
            }
            numbers.put(numbering, ofDays);
            days.put(numbering, byNumber);
        }
    }

    public int number(int day, DayOfMonth numbering) {
        return Objects.requireNonNull(numbers.get(numbering))[day];
    }

    /** The day that has this number so many months before another day's month, or -1 if there is none. */
    public int earlier(int day, int monthsEarlier, DayOfMonth numbering, int number) {
        int month = months[day] - monthsEarlier;
        return month < 0 ? -1 : Objects.requireNonNull(days.get(numbering))[month * NUMBERS + number];
    }
}
