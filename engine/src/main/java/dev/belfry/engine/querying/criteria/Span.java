package dev.belfry.engine.querying.criteria;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** From {@code start} up to, but not including, {@code end}. A null side is unbounded. */
public record Span(@Nullable Instant start, @Nullable Instant end) {
    public static final Span ALL = new Span(null, null);

    /** Up to and including an instant, at the precision of SQL literals. */
    public static Span through(@Nullable Instant start, Instant last) {
        return new Span(start, last.plus(1, ChronoUnit.MICROS));
    }

    /** Microseconds since the epoch. */
    public static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
    }

    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    /** The least long if it is unbounded. */
    public long startMicros() {
        return start == null ? Long.MIN_VALUE : micros(start);
    }

    /** The greatest long if it is unbounded. */
    public long endMicros() {
        return end == null ? Long.MAX_VALUE : micros(end);
    }

    public boolean contains(long micros) {
        return micros >= startMicros() && micros < endMicros();
    }

    public boolean overlaps(Span other) {
        return startMicros() < other.endMicros() && other.startMicros() < endMicros();
    }

    public boolean contains(Instant time) {
        return (start == null || !time.isBefore(start)) && (end == null || time.isBefore(end));
    }

    /** Null if a side is unbounded. */
    public @Nullable Duration length() {
        return start == null || end == null ? null : Duration.between(start, end);
    }

    /** The shortest span that holds both. */
    public Span hull(Span other) {
        return new Span(
                start == null || other.start == null ? null : Collections.min(List.of(start, other.start)),
                end == null || other.end == null ? null : Collections.max(List.of(end, other.end)));
    }
}
