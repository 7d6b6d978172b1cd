package dev.belfry.engine.querying.criteria.history;

import static dev.belfry.engine.querying.criteria.Span.micros;

import dev.belfry.engine.querying.criteria.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * One key's rows, told as the first and last row of each streak in which no gap is longer than the freshness limit.
 * Every minute from a streak's first row until the limit after its last is good, and no other is. Times are
 * microseconds since the epoch.
 */
public final class Streaks {
    private static final long MINUTE = 60_000_000;

    private final long freshness;
    private long[] firsts = new long[4];
    private long[] lasts = new long[4];
    private int size;

    public Streaks(Duration freshness) {
        this.freshness = TimeUnit.MICROSECONDS.convert(freshness);
    }

    /** Adds a streak that is later than the others, joining it to the last unless it came late. */
    public void add(long first, long last) {
        if (size == 0 || first - lasts[size - 1] > freshness) {
            if (size == firsts.length) {
                firsts = Arrays.copyOf(firsts, 2 * size);
                lasts = Arrays.copyOf(lasts, 2 * size);
            }
            firsts[size] = first;
            lasts[size++] = last;
        }
        lasts[size - 1] = Math.max(lasts[size - 1], last);
    }

    /** Makes the last streak go on until a later row. */
    public void extend(long last) {
        lasts[size - 1] = Math.max(lasts[size - 1], last);
    }

    /** Gives the first and the last time of each streak, cut to the span from one instant up to the other. */
    public void forEach(Instant from, Instant until, BiConsumer<Instant, Instant> each) {
        long start = micros(from);
        long end = micros(until);
        for (int i = firstEndingFrom(start); i < size && firsts[i] < end; i++) {
            each.accept(Span.instant(Math.max(start, firsts[i])), Span.instant(Math.min(end - 1, lasts[i])));
        }
    }

    /** Whether there is a row from one instant through the other, or a streak that spans them. */
    public boolean touches(Instant from, Instant through) {
        int streak = firstEndingFrom(micros(from));
        return streak < size && firsts[streak] <= micros(through);
    }

    /** Whether the first row is at or before the instant. */
    public boolean beginBy(Instant instant) {
        return size > 0 && firsts[0] <= micros(instant);
    }

    /**
     * Counts from {@code start} up to, but not including, {@code end}.
     *
     * @param older whether the key has a row from before these, which are from at least the limit before {@code start}
     */
    public Tally tally(Instant start, Instant end, boolean older) {
        long from = micros(start);
        long to = micros(end);
        long good = 0;
        int late = 0;
        for (int i = firstEndingFrom(from - freshness); i < size && firsts[i] < to; i++) {
            good += minutes(Math.max(from, firsts[i]), Math.min(to, lasts[i] + freshness));
            late += firsts[i] >= from && (i > 0 || older) ? 1 : 0;
        }
        long sampledFrom = older ? from : size == 0 ? to : Math.max(from, firsts[0]);
        return new Tally((int) minutes(sampledFrom, to), (int) good, late);
    }

    public record Tally(int minutes, int goodMinutes, int lateRuns) {}

    private int firstEndingFrom(long time) {
        int found = Arrays.binarySearch(lasts, 0, size, time);
        return found >= 0 ? found : -found - 1;
    }

    /** How many whole minutes fall from one time up to, but not including, the other. */
    private static long minutes(long from, long to) {
        return Math.max(0, Math.floorDiv(to - 1, MINUTE) - Math.floorDiv(from - 1, MINUTE));
    }

    /** The stretches of such a span in which the data was stale, each from when it became so until the next row. */
    public List<Span> stale(Instant start, Instant end, boolean older) {
        long to = micros(end);
        long since = older ? micros(start) : size == 0 ? to : Math.max(micros(start), firsts[0]);
        List<Span> stale = new ArrayList<>();
        for (int i = firstEndingFrom(since - freshness); since < to; i++) {
            long until = i < size ? Math.min(to, firsts[i]) : to;
            if (minutes(since, until) > 0) {
                stale.add(new Span(Span.instant(since), Span.instant(until)));
            }
            since = i < size ? lasts[i] + freshness : to;
        }
        return stale;
    }
}
