package dev.belfry.engine.querying.criteria.series;

import dev.belfry.rules.time.Calendar;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Calendar days in a monitor's time zone. */
public final class Days {
    private static final int LONGEST_BREAK = 366;

    private Days() {}

    public static Instant start(LocalDate day, ZoneId zone) {
        return day.atStartOfDay(zone).toInstant();
    }

    /** The start of the day that holds the instant. */
    public static Instant startOf(Instant time, ZoneId zone) {
        return start(LocalDate.ofInstant(time, zone), zone);
    }

    public static boolean counts(@Nullable Calendar calendar, LocalDate day) {
        return calendar == null || calendar.includes(day);
    }

    /** The last day of the calendar that is not after this one. */
    public static LocalDate latest(@Nullable Calendar calendar, LocalDate day) {
        for (int back = 0; back <= LONGEST_BREAK; back++) {
            if (counts(calendar, day.minusDays(back))) {
                return day.minusDays(back);
            }
        }
        throw new IllegalArgumentException("the calendar has no day in the year up to " + day);
    }
}
