package dev.belfry.engine.querying.criteria.rhythm;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The loads that a rhythm is learned from: usually those of the eight weeks up to the last. They end at the last load,
 * so an ongoing outage changes nothing. Times are slots of {@link Loads}.
 */
record LoadHistory(Loads loads, int first, int last, Rhythm.Settings settings) {
    static final int USUAL_DAYS = 56;
    static final int HOUR = 60 / Loads.SLOT_MINUTES;
    static final int DAY = 24 * HOUR;
    static final int WEEK = 7 * DAY;

    private static final int ENOUGH_LOADING_DAYS = 8;

    /** One missed day differs from the week before and from the week after. */
    private static final int FEW_DIFFERENCES = 2;

    /**
     * The usual past, and a longer one too if the key skips days. A past must span a week, so that every day of the week
     * has been seen.
     */
    static List<LoadHistory> of(Loads loads, Rhythm.Settings settings) {
        if (loads.isEmpty()) {
            return List.of();
        }
        int last = loads.previous(Integer.MAX_VALUE);
        return IntStream.of(usualStart(loads), start(loads))
                .map(loads::next)
                .distinct()
                .filter(first -> last - first >= WEEK - DAY / 4)
                .mapToObj(first -> new LoadHistory(loads, first, last, settings))
                .toList();
    }

    /** The earliest slot that is learned from, of loads that are not empty. */
    static int start(Loads loads) {
        int last = loads.previous(Integer.MAX_VALUE);
        return Math.min(usualStart(loads), skipsDays(loads, last) ? last - 2 * USUAL_DAYS * DAY : last);
    }

    private static int usualStart(Loads loads) {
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

    /** Whether the days with a load differ from week to week. Eight weeks cannot tell such a habit from a few outages. */
    private static boolean skipsDays(Loads loads, int last) {
        int from = loads.next(last - USUAL_DAYS * DAY) + WEEK;
        int differences = 0;
        // Each day has the time of the last load in its middle, so that a late load stays in its day.
        for (int day = last - DAY / 2; day >= from; day -= DAY) {
            differences += (loads.next(day) < day + DAY) == (loads.next(day - WEEK) < day - WEEK + DAY) ? 0 : 1;
        }
        return differences > FEW_DIFFERENCES;
    }

    double days() {
        return (last - first) / (double) DAY;
    }

    LocalDate dayOf(int slot) {
        return LocalDate.ofInstant(Loads.start(slot), settings.zone());
    }

    /** The slot of the day, from 0, by the zone's clock. */
    int timeOfDay(int slot) {
        return Math.floorMod(clock(slot), DAY);
    }

    /** What the zone's clock reads, in slots from its midnight of 1970-01-01. */
    int clock(int slot) {
        ZoneOffset offset = settings.zone().getRules().getOffset(Loads.start(slot));
        return slot + offset.getTotalSeconds() / (60 * Loads.SLOT_MINUTES);
    }

    boolean countsAt(int clock) {
        return settings.calendar() == null || settings.counts(LocalDate.ofEpochDay(Math.floorDiv(clock, DAY)));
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
