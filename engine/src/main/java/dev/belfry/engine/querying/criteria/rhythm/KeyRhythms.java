package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.history.Streaks;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Sensitivity;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The loads of one monitor's keys, and the rhythms that they gave at the start of a day. It says which span to read
 * next, in slices that keep a reading small. It is only a cache: an empty one comes to the same rhythms.
 */
public final class KeyRhythms {
    public static final int MAX_KEYS = 25_000;

    /** Rows that are no further apart than this are read as one streak. */
    static final Duration STREAK = Duration.ofMinutes((long) Loads.CONTINUOUS_SLOTS * Loads.SLOT_MINUTES);

    private static final Duration DAY = Duration.ofDays(1);
    private static final int STREAKS_AT_ONCE = 400_000;

    /** Each day the day before is read again, for its late rows. Each week all is, which takes in any backfill. */
    private static final long TRUSTED_SECONDS = Duration.ofDays(7).toSeconds();

    /**
     * A key that loads monthly has a load within this span. Keys are looked for this far back, plus {@code
     * forget_after}.
     */
    private static final Duration LONGEST_USUAL_PAUSE = Duration.ofDays(45);

    /**
     * @param last the newest load before the day
     * @param rhythm null while the key has too little history
     */
    record Learned(Instant last, @Nullable Rhythm rhythm) {}

    /** @param longestPause the longest time that any key may go without a load */
    record AtMidnight(Instant start, Map<Key, Learned> keys, Duration longestPause) {}

    private static final class KeyLoads {
        Loads loads = new Loads();
        Instant last = Instant.MIN;
    }

    private final Monitor monitor;
    private final Rhythm.Settings settings;
    private final boolean dates;
    private final Map<Key, KeyLoads> keys = new LinkedHashMap<>();
    private Instant from = Instant.MIN;
    private Instant until = Instant.MIN;
    private long sliceDays = 1;
    private long mostSliceDays = Rhythm.USUAL_REACH.toDays();
    private boolean awaitsSlice;
    private @Nullable AtMidnight day;

    /** @param dates whether the monitor's {@code time} is a DATE */
    public KeyRhythms(Monitor monitor, Sensitivity sensitivity, boolean dates) {
        this.monitor = monitor;
        this.settings = Rhythm.Settings.of(monitor, sensitivity);
        this.dates = dates;
    }

    public Monitor monitor() {
        return monitor;
    }

    boolean hasDates() {
        return dates;
    }

    /** Null if it has not been learned for this day. */
    synchronized @Nullable AtMidnight known(Instant today) {
        return day != null && day.start().equals(today) ? day : null;
    }

    /** The next slice to read; null once nothing is missing. */
    synchronized @Nullable Span missing(Instant today) {
        if (awaitsSlice) {
            // The last slice failed, perhaps for being too large for the source's timeout.
            sliceDays = Math.max(1, sliceDays / 4);
            mostSliceDays = sliceDays;
        }
        Span slice = nextSlice(today);
        awaitsSlice = slice != null;
        return slice;
    }

    private @Nullable Span nextSlice(Instant today) {
        if (today.isBefore(until) || week(today) != week(until)) {
            keys.clear();
            from = today;
            until = today;
        }
        if (until.isBefore(today)) {
            return new Span(
                    until.minus(DAY),
                    earlier(today, until.plus(DAY.multipliedBy(sliceDays)).plusSeconds(3_600)));
        }
        Duration watched = LONGEST_USUAL_PAUSE.plus(monitor.which().forgetAfter());
        Instant needed = today.minus(Collections.max(List.of(Rhythm.USUAL_REACH.plus(DAY), watched)));
        for (KeyLoads key : keys.values()) {
            needed = from.isAfter(needed) ? needed : earlier(needed, Rhythm.start(key.loads, today));
        }
        needed = Collections.max(List.of(needed, today.minus(Rhythm.REACH)));
        return from.isAfter(needed)
                ? new Span(Collections.max(List.of(needed, from.minus(DAY.multipliedBy(sliceDays)))), from)
                : null;
    }

    /** Adds a slice that {@link #missing} asked for. */
    synchronized void add(Instant start, Instant end, Map<Key, Streaks> read) {
        awaitsSlice = false;
        long[] streaks = {0};
        read.forEach((key, own) -> own.forEach(start, end, (first, last) -> {
            KeyLoads held = keys.computeIfAbsent(key, unused -> new KeyLoads());
            held.loads.add(first, last);
            held.last = last.isAfter(held.last) ? last : held.last;
            streaks[0]++;
        }));
        if (keys.size() > MAX_KEYS) {
            until = Instant.MIN;
            keys.clear();
            throw new IllegalArgumentException("`by` gives more than " + Words.count(MAX_KEYS, "key")
                    + ", the limit for `freshness: learned`; narrow `where`, or group by less");
        }
        // Another day's evaluation may have emptied the cache meanwhile, and then this slice adjoins nothing.
        if (!start.isAfter(until) && !end.isBefore(from)) {
            from = earlier(from, start);
            until = end.isAfter(until) ? end : until;
        }
        long fitting =
                STREAKS_AT_ONCE * Math.max(1, Duration.between(start, end).toDays()) / Math.max(1, streaks[0]);
        sliceDays = Math.max(1, Math.min(Math.min(8 * sliceDays, mostSliceDays), Long.highestOneBit(fitting)));
    }

    /** Call it once nothing is missing. */
    synchronized AtMidnight learn(Instant today) {
        Map<Key, Learned> learned = new LinkedHashMap<>();
        Duration longest = Duration.ZERO;
        for (KeyLoads key : keys.values()) {
            // A key that begins to skip days will be learned from a longer past, so that much is kept.
            key.loads = key.loads.between(Rhythm.start(key.loads, today).minus(Rhythm.USUAL_REACH), today);
        }
        keys.values().removeIf(key -> key.loads.isEmpty());
        for (Map.Entry<Key, KeyLoads> key : keys.entrySet()) {
            Instant last = key.getValue().last;
            Rhythm rhythm = Rhythm.learn(key.getValue().loads, today, settings);
            Rhythm.Due due = rhythm == null ? null : rhythm.dueAfter(last);
            Duration pause = due == null ? DAY.multipliedBy(2) : Duration.between(last, due.deadline());
            longest = pause.compareTo(longest) > 0 ? pause : longest;
            learned.put(key.getKey(), new Learned(last, rhythm));
        }
        day = new AtMidnight(today, learned, longest.isZero() ? DAY.multipliedBy(2) : longest);
        return day;
    }

    private static long week(Instant time) {
        return Math.floorDiv(time.getEpochSecond(), TRUSTED_SECONDS);
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
