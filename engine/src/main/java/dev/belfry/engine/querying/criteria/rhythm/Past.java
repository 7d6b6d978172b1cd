package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.time.Calendar;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The loads that a rhythm is learned from: those of the eight weeks up to the last, or of longer if the key loaded on
 * few days. They end at the last load, so an outage that goes on changes nothing. Times are slots of {@link Loads}.
 */
record Past(
        Loads loads,
        int first,
        int last,
        ZoneId zone,
        @Nullable Calendar calendar,
        Sensitivity sensitivity) {
    static final int USUAL_DAYS = 56;
    static final int HOUR = 60 / Loads.SLOT_MINUTES;
    static final int DAY = 24 * HOUR;
    static final int WEEK = 7 * DAY;

    private static final int ENOUGH_LOADING_DAYS = 8;

    /** Null unless the loads span a week, so that every day of the week has been seen. */
    static @Nullable Past of(Loads loads, ZoneId zone, @Nullable Calendar calendar, Sensitivity sensitivity) {
        if (loads.isEmpty()) {
            return null;
        }
        int last = loads.previous(Integer.MAX_VALUE);
        int first = loads.next(start(loads));
        return last - first < WEEK - DAY / 4 ? null : new Past(loads, first, last, zone, calendar, sensitivity);
    }

    /** The earliest slot that is learned from, of loads that are not empty. It is far back if they are on few days. */
    static int start(Loads loads) {
        int last = loads.previous(Integer.MAX_VALUE);
        int earliest = last;
        for (int day = 1; day < ENOUGH_LOADING_DAYS; day++) {
            earliest = loads.previous(earliest - DAY / 2);
            if (earliest == Integer.MIN_VALUE) {
                return last - (int) Rhythm.REACH.toDays() * DAY;
            }
        }
        return Math.min(earliest, last - USUAL_DAYS * DAY);
    }

    double days() {
        return (last - first) / (double) DAY;
    }

    LocalDate dayOf(int slot) {
        return LocalDate.ofInstant(Loads.start(slot), zone);
    }

    /** The slot of the day, from 0, by the zone's clock. */
    int timeOfDay(int slot) {
        Instant time = Loads.start(slot);
        int offset = zone.getRules().getOffset(time).getTotalSeconds() / (60 * Loads.SLOT_MINUTES);
        return Math.floorMod(slot + offset, DAY);
    }

    boolean counts(LocalDate day) {
        return Days.counts(calendar, day);
    }

    /** The first and the last slot, in turn, of each run of loads that has no pause longer than so many slots. */
    int[] runs(int longestPause) {
        int[] edges = new int[64];
        int size = 0;
        for (int start = first; start <= last; ) {
            int end = loads.nextEmpty(start) - 1;
            if (size == 0 || start - edges[size - 1] > longestPause) {
                edges = size == edges.length ? Arrays.copyOf(edges, 2 * size) : edges;
                edges[size] = start;
                size += 2;
            }
            edges[size - 1] = end;
            start = loads.next(end + 1);
        }
        return Arrays.copyOf(edges, size);
    }
}
