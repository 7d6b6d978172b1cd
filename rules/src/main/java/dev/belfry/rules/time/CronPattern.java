package dev.belfry.rules.time;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;

/**
 * The wall-clock times that a cron names, in no zone.
 *
 * @param eitherDay both day fields are restricted, so a day that matches one of them is enough
 * @param frequent names a rhythm rather than times of day, so it keeps going through a repeated hour
 */
record CronPattern(
        BitSet minutes,
        BitSet hours,
        BitSet days,
        BitSet months,
        BitSet weekdays,
        boolean eitherDay,
        boolean frequent) {

    static CronPattern of(String[] fields) {
        BitSet hours = CronField.HOUR.read(fields[1]);
        return new CronPattern(
                CronField.MINUTE.read(fields[0]),
                hours,
                CronField.DAY.read(fields[2]),
                CronField.MONTH.read(fields[3]),
                CronField.WEEKDAY.read(fields[4]),
                !fields[2].startsWith("*") && !fields[4].startsWith("*"),
                hours.cardinality() == 24 || fields[0].contains("*") || fields[0].contains("/"));
    }

    /** In 28 years every date falls on every day of the week. */
    boolean everFires() {
        return LocalDate.of(2000, 1, 1).datesUntil(LocalDate.of(2028, 1, 1)).anyMatch(this::includes);
    }

    LocalDateTime firstAfter(LocalDateTime after) {
        LocalDateTime time = after.truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
        while (true) {
            int hour = hours.nextSetBit(time.getHour());
            int minute = minutes.nextSetBit(hour == time.getHour() ? time.getMinute() : 0);
            if (!months.get(time.getMonthValue())) {
                time = time.toLocalDate().withDayOfMonth(1).plusMonths(1).atStartOfDay();
            } else if (hour < 0 || !includes(time.toLocalDate())) {
                time = time.toLocalDate().plusDays(1).atStartOfDay();
            } else if (minute < 0) {
                time = time.withMinute(0).plusHours(1);
            } else {
                return time.toLocalDate().atTime(hour, minute);
            }
        }
    }

    private boolean includes(LocalDate date) {
        boolean day = days.get(date.getDayOfMonth())
                || (days.get(CronField.LAST_DAY) && date.getDayOfMonth() == date.lengthOfMonth());
        boolean weekday = weekdays.get(date.getDayOfWeek().getValue() % 7);
        return months.get(date.getMonthValue()) && (eitherDay ? day || weekday : day && weekday);
    }
}
