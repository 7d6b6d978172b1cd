package dev.belfry.rules.time;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The days on which something is expected. */
public record Calendar(String name, Set<DayOfWeek> days, Set<LocalDate> except) {
    /** Days longer ago than this are not looked up, and all count. */
    private static final int MOST_DAYS = 1_000;

    public boolean includes(LocalDate day) {
        return days.contains(day.getDayOfWeek()) && !except.contains(day);
    }

    /** How much of the time between two instants falls on its days. */
    public Duration timeBetween(Instant from, Instant to, ZoneId zone) {
        Duration counted = Duration.between(from, to);
        LocalDate last = LocalDate.ofInstant(to, zone);
        LocalDate first = Collections.max(List.of(LocalDate.ofInstant(from, zone), last.minusDays(MOST_DAYS)));
        for (LocalDate day = first; !day.isAfter(last); day = day.plusDays(1)) {
            if (!includes(day)) {
                Instant start =
                        Collections.max(List.of(from, day.atStartOfDay(zone).toInstant()));
                Instant end = Collections.min(
                        List.of(to, day.plusDays(1).atStartOfDay(zone).toInstant()));
                counted = counted.minus(Duration.between(start, end));
            }
        }
        return counted;
    }

    /** The earliest instant from which no more than this much time on its days has passed by the end. */
    public Instant before(Instant end, Duration length, ZoneId zone) {
        Instant from = end;
        Duration left = length;
        LocalDate day = LocalDate.ofInstant(end, zone);
        for (int i = 0; i < MOST_DAYS; i++, day = day.minusDays(1)) {
            Instant start = day.atStartOfDay(zone).toInstant();
            Duration part = includes(day) ? Duration.between(start, from) : Duration.ZERO;
            if (part.compareTo(left) > 0) {
                break;
            }
            left = left.minus(part);
            from = start;
        }
        return from.minus(left);
    }
}
