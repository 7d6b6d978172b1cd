package dev.belfry.engine.querying.criteria.series;

import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;

/**
 * Cuts time wherever a zone's clock reads a multiple of a length, so a day has 23 or 25 hours when the clocks change.
 * A repeated hour is a period of its own for lengths up to an hour. Weeks start on Monday, and a multiple
 * of {@link Durations#MONTH} stands for calendar months.
 */
public record Periods(Duration length, ZoneId zone) {
    private static final long DAY = Duration.ofDays(1).toSeconds();
    private static final long WEEK = Duration.ofDays(7).toSeconds();
    private static final long FIRST_MONDAY = Duration.ofDays(4).toSeconds();

    /** The start of the period that holds the instant. */
    public Instant startOf(Instant instant) {
        return boundary(floor(reading(instant)), instant);
    }

    /** The end of the period that holds the instant. */
    public Instant endOf(Instant instant) {
        Instant end = boundary(next(floor(reading(instant))), instant);
        ZoneOffsetTransition change = zone.getRules().nextTransition(instant);
        return change != null && repeats(change) && change.getInstant().isBefore(end) ? change.getInstant() : end;
    }

    /** What the zone's clock reads, in seconds from its midnight of 1970-01-01. */
    long clock(Instant instant) {
        return instant.getEpochSecond() + zone.getRules().getOffset(instant).getTotalSeconds();
    }

    /** The last reading at or before this one at which a period starts. */
    long floor(long clock) {
        if (months() > 0) {
            LocalDate first = LocalDate.ofEpochDay(Math.floorDiv(clock, DAY)).withDayOfMonth(1);
            long month = first.getLong(ChronoField.PROLEPTIC_MONTH);
            return first.minusMonths(Math.floorMod(month, months())).toEpochDay() * DAY;
        }
        long origin = length.toSeconds() % WEEK == 0 ? FIRST_MONDAY : 0;
        return clock - Math.floorMod(clock - origin, length.toSeconds());
    }

    private long next(long start) {
        return months() > 0
                ? LocalDate.ofEpochDay(start / DAY).plusMonths(months()).toEpochDay() * DAY
                : start + length.toSeconds();
    }

    /** How many calendar months a period is; 0 if it has a fixed length. */
    public long months() {
        return Durations.months(length);
    }

    public LocalDate dayOf(Instant instant) {
        return LocalDate.ofInstant(instant, zone);
    }

    public boolean areWholeDays() {
        return months() > 0 || length.toSeconds() % DAY == 0;
    }

    /** Whether a period is longer than a day, so that neither a calendar nor the day of the week applies to it. */
    public boolean spanDays() {
        return length.compareTo(Duration.ofDays(1)) > 0;
    }

    /**
     * What the clock reads. When the clocks go back by less than whole periods, it is taken to stand still until they
     * catch up.
     */
    private long reading(Instant instant) {
        ZoneOffsetTransition change = zone.getRules().getTransition(LocalDateTime.ofInstant(instant, zone));
        boolean standsStill = change != null && !repeats(change) && !instant.isBefore(change.getInstant());
        return clock(standsStill ? change.getInstant().minusSeconds(1) : instant);
    }

    private Instant boundary(long clock, Instant near) {
        LocalDateTime local = LocalDateTime.ofEpochSecond(clock, 0, ZoneOffset.UTC);
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change == null) {
            return local.atZone(zone).toInstant();
        }
        if (change.isGap()) {
            return change.getInstant();
        }
        boolean secondPass = repeats(change) && !near.isBefore(change.getInstant());
        return local.toInstant(secondPass ? change.getOffsetAfter() : change.getOffsetBefore());
    }

    /** Whether the clocks go back by whole periods, which then come twice. */
    private boolean repeats(ZoneOffsetTransition change) {
        long turnedTo = clock(change.getInstant());
        return change.isOverlap()
                && change.getDuration().toSeconds() % length.toSeconds() == 0
                && floor(turnedTo) == turnedTo;
    }
}
