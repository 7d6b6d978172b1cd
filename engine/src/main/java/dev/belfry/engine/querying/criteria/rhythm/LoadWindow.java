package dev.belfry.engine.querying.criteria.rhythm;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The part of a day that belongs to one regular load. It opens well before the load usually comes, and lasts until the
 * next window opens. In slots by the zone's clock.
 *
 * @param start from the midnight of the day on which the load usually comes, so it may be negative
 * @param usual how long after its start the load usually comes, at most
 */
record LoadWindow(int start, int usual, int length) {
    /** Loads that are this close are one run of a job. */
    private static final int ONE_RUN = LoadHistory.HOUR + 3;

    private static final int WIDEST_MARGIN = 3 * LoadHistory.HOUR;

    /** A time of day is regular if it had a load on one in seven of the latest days that had any. */
    private static final int LATEST_DAYS = 21;

    int opens(LocalDate day, ZoneId zone) {
        return Loads.slot(day.atStartOfDay()
                .plusMinutes((long) start * Loads.SLOT_MINUTES)
                .atZone(zone)
                .toInstant());
    }

    /** None if the loads are spread over the whole day. */
    static List<LoadWindow> find(LoadHistory past) {
        int[] runs = past.runs(ONE_RUN);
        // The margin around a run must be narrow enough not to reach the next run on an ordinary day.
        int[] nearest = new int[LATEST_DAYS];
        int days = 0;
        int from = runs.length;
        for (int dayEnd = Integer.MAX_VALUE; from > 0; from -= 2) {
            if (runs[from - 2] < dayEnd) {
                if (days == LATEST_DAYS) {
                    break;
                }
                dayEnd = runs[from - 2] - past.timeOfDay(runs[from - 2]);
                nearest[days++] = LoadHistory.DAY;
            }
            if (from > 2) {
                nearest[days - 1] = Math.min(nearest[days - 1], runs[from - 2] - runs[from - 3]);
            }
        }
        Arrays.sort(nearest, 0, days);
        int margin = Math.min(WIDEST_MARGIN, nearest[days / 2] / 4);

        int[] covered = new int[LoadHistory.DAY];
        for (int i = from; i < runs.length; i += 2) {
            int first = past.timeOfDay(runs[i]) - margin;
            int length = Math.min(runs[i + 1] - runs[i] + 2 * margin + 1, LATEST_DAYS * LoadHistory.DAY);
            for (int slot = first; slot < first + length; slot++) {
                covered[Math.floorMod(slot, LoadHistory.DAY)]++;
            }
        }
        return windows(covered, Math.max(2, (days + 6) / 7), margin);
    }

    private static List<LoadWindow> windows(int[] covered, int regular, int margin) {
        List<Integer> starts = new ArrayList<>();
        for (int slot = 0; slot < LoadHistory.DAY; slot++) {
            if (covered[slot] >= regular && covered[Math.floorMod(slot - 1, LoadHistory.DAY)] < regular) {
                starts.add(slot);
            }
        }
        List<LoadWindow> windows = new ArrayList<>();
        for (int i = 0; i < starts.size(); i++) {
            int start = starts.get(i);
            int end = i + 1 < starts.size() ? starts.get(i + 1) : starts.get(0) + LoadHistory.DAY;
            int usual = 0;
            while (covered[(start + usual) % LoadHistory.DAY] >= regular) {
                usual++;
            }
            windows.add(new LoadWindow(
                    start + margin >= LoadHistory.DAY ? start - LoadHistory.DAY : start, usual, end - start));
        }
        return windows;
    }
}
