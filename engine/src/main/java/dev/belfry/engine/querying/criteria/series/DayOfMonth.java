package dev.belfry.engine.querying.criteria.series;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.util.Locale;

/** The ways in which monthly jobs name their day. Each gives a day a number from 1 to 63, or 0 if it has none. */
public enum DayOfMonth {
    FROM_START,
    FROM_END,
    WEEKDAY_FROM_START,
    WEEKDAY_FROM_END,
    /** Such as the second Tuesday. */
    NAMED_DAY;

    public int number(LocalDate day) {
        int date = day.getDayOfMonth();
        int fromEnd = day.lengthOfMonth() + 1 - date;
        return switch (this) {
            case FROM_START -> date;
            case FROM_END -> fromEnd;
            case WEEKDAY_FROM_START -> weekdays(day, date, -1);
            case WEEKDAY_FROM_END -> weekdays(day, fromEnd, 1);
            case NAMED_DAY -> (date - 1) / 7 * 7 + day.getDayOfWeek().getValue();
        };
    }

    /** "the 15th", "the last weekday", "the 2nd Tuesday". */
    public String describe(int number) {
        String last = number == 1 ? "the last" : "the " + ordinal(number) + " last";
        return switch (this) {
            case FROM_START -> "the " + ordinal(number);
            case FROM_END -> last + " day";
            case WEEKDAY_FROM_START -> "the " + ordinal(number) + " weekday";
            case WEEKDAY_FROM_END -> last + " weekday";
            case NAMED_DAY ->
                "the " + ordinal((number - 1) / 7 + 1) + " "
                        + DayOfWeek.of((number - 1) % 7 + 1).getDisplayName(TextStyle.FULL, Locale.ENGLISH);
        };
    }

    /** How many of so many days, from this one in one direction, are Monday to Friday; 0 if this one is not. */
    private static int weekdays(LocalDate day, int days, int direction) {
        int sinceMonday = day.getDayOfWeek().getValue() - 1;
        int count = 0;
        for (int i = 0; i < days && sinceMonday < 5; i++) {
            count += Math.floorMod(sinceMonday + i * direction, 7) < 5 ? 1 : 0;
        }
        return count;
    }

    private static String ordinal(int number) {
        int digit = number / 10 == 1 ? 0 : number % 10;
        return number + (digit == 1 ? "st" : digit == 2 ? "nd" : digit == 3 ? "rd" : "th");
    }
}
