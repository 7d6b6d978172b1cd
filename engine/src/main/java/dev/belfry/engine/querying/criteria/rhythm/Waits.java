package dev.belfry.engine.querying.criteria.rhythm;

import java.util.Arrays;

/**
 * How long a key has waited for its loads, and the longest wait that is still normal. Ever longer waits are assumed to
 * become exponentially rarer, and the limit is what a healthy key would exceed once in {@link #DAYS_PER_FALSE_ALARM}
 * days. A longer wait was an outage and is not learned from, unless such waits are a habit.
 */
final class Waits {
    private static final double DAYS_PER_FALSE_ALARM = 20_000;
    private static final double TAIL_WAITS_A_DAY = 2;

    /** What comes more often than once in two weeks, or three times alike in the last three weeks, is a habit. */
    private static final int DAYS_PER_OUTAGE = 14;

    private static final int HABIT_TIMES = 3;
    private static final int HABIT_SLOTS = 3 * LoadHistory.WEEK + LoadHistory.DAY;

    private static final double ALIKE = 1.3;
    private static final double LEAST_GRACE = 3;

    /**
     * In slots.
     *
     * @param longest the longest wait that is a habit
     */
    record Limit(double median, double longest, double limit) {}

    private final LoadHistory past;
    private final double days;
    private double[] waits = new double[64];
    private int[] ends = new int[64];
    private int size;
    private int shortest;

    /** @param days the number of days over which the waits were seen */
    Waits(LoadHistory past, double days) {
        this.days = days;
        this.past = past;
    }

    /** @param end the slot of the load that ended it, which is not before that of any other wait */
    void add(double wait, int end) {
        if (size == waits.length) {
            waits = Arrays.copyOf(waits, 2 * size);
            ends = Arrays.copyOf(ends, 2 * size);
        }
        waits[size] = wait;
        ends[size++] = end;
    }

    /** Adds waits of a single slot. A busy key has thousands, so they are only counted. */
    void addShortest(int count) {
        shortest += count;
    }

    int count() {
        return size + shortest;
    }

    /** For pauses between loads, where the usual wait is also the usual time from one load to the next. */
    Limit limit() {
        double[] sorted = sorted();
        double median = ranked(sorted, count() / 2);
        return limit(sorted, median, ALIKE * median);
    }

    /** @param interval the usual time from one load to the next */
    Limit limit(double interval) {
        return limit(sorted(), interval, 0);
    }

    private Limit limit(double[] sorted, double interval, double least) {
        double median = ranked(sorted, count() / 2);
        int outages = Math.min((int) (days + 1) / DAYS_PER_OUTAGE, (count() + 1) / 5);
        double longest = Math.max(ranked(sorted, outages), recentHabit());
        double byHabit = Math.max(least, longest + Math.max(grace(interval), (longest - median) / 4));
        double limit = Math.max(byHabit, extrapolated(sorted, outages));
        while (outages > 0 && ranked(sorted, outages - 1) <= limit) {
            limit = Math.max(byHabit, extrapolated(sorted, --outages));
        }
        return new Limit(
                median,
                longest,
                longest + (limit - longest) * past.settings().sensitivity().margin());
    }

    /** Even a key that was never late is given 15 minutes, 90 if it loads hourly, and 3.5 hours if daily. */
    private static double grace(double interval) {
        return Math.max(LEAST_GRACE, Math.min(1.5 * interval, 1.5 * LoadHistory.HOUR + interval / 12));
    }

    /**
     * Fits the longest waits by the method of peaks over a threshold. Fewer peaks give a less certain fit, and so a
     * later limit.
     */
    private double extrapolated(double[] sorted, int outages) {
        int peaks = Math.max(2, Math.min((count() - outages) / 2, (int) (TAIL_WAITS_A_DAY * days)));
        double threshold = ranked(sorted, outages + peaks);
        // An outage hides how long its wait would have been, so it counts as the longest of the others.
        double excess = outages * (ranked(sorted, outages) - threshold);
        for (int rank = outages; rank < outages + peaks; rank++) {
            excess += ranked(sorted, rank) - threshold;
        }
        double rarity = peaks / days * DAYS_PER_FALSE_ALARM;
        return threshold + excess * (Math.pow(rarity, 1.0 / peaks) - 1);
    }

    private double recentHabit() {
        int from = Math.max(0, size - HABIT_TIMES);
        while (from > 0 && ends[from - 1] >= past.last() - HABIT_SLOTS) {
            from--;
        }
        double[] recent = Arrays.copyOfRange(waits, from, size);
        Arrays.sort(recent);
        for (int i = recent.length - HABIT_TIMES; i >= 0; i--) {
            if (recent[i + HABIT_TIMES - 1] <= ALIKE * recent[i]) {
                return recent[i + HABIT_TIMES - 1];
            }
        }
        return 0;
    }

    private double[] sorted() {
        double[] sorted = Arrays.copyOf(waits, size);
        Arrays.sort(sorted);
        return sorted;
    }

    /** Rank 0 is the longest. */
    private double ranked(double[] sorted, int rank) {
        return rank < size ? sorted[size - 1 - rank] : shortest > 0 ? 1 : sorted[0];
    }
}
