package dev.belfry.engine.querying.plan.sql;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's {@code time}. Bounds are converted to the column's type and zone, and the column itself is left alone, so
 * that indexes and pruning still work.
 */
public record TimeColumn(
        String sql, Column.Kind kind, ZoneId zone, @Nullable EpochNumber epoch) {

    /** Longer than any change of the clocks. */
    private static final Duration MARGIN = Duration.ofHours(3);

    private static final LocalDateTime EARLIEST = LocalDateTime.parse("0001-01-02T00:00");
    private static final LocalDateTime LATEST = LocalDateTime.parse("9999-12-30T00:00");

    public TimeColumn(String sql, Column.Kind kind, ZoneId zone) {
        this(sql, kind, zone, null);
    }

    public static TimeColumn of(EpochNumber epoch, ZoneId zone) {
        return new TimeColumn(epoch.instant(), Column.Kind.INSTANT, zone, epoch);
    }

    /** The conditions that keep the rows of a span. In an hour that the zone repeats, a row counts in both. */
    public List<String> bounds(Span span, Dialect dialect) {
        List<String> bounds = new ArrayList<>(2);
        if (span.start() != null) {
            String bound = sql + " >= " + dialect.literal(lower(span.start(), span));
            bounds.add(epoch == null ? bound : epoch.notLongBefore(span.start()) + " AND " + bound);
        }
        if (span.end() != null) {
            bounds.add(sql + " < " + dialect.literal(upper(span.end(), span)));
        }
        return bounds;
    }

    /**
     * The instant of one of the column's values. If the value is in an hour that the zone repeats, it is the later of
     * the two instants that lies within the span.
     */
    public Instant instant(Object value, Span span) {
        if (value instanceof Instant instant) {
            return finite(instant, EARLIEST.toInstant(ZoneOffset.UTC), LATEST.toInstant(ZoneOffset.UTC));
        }
        LocalDateTime clock = value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
        ZonedDateTime time = finite(clock, EARLIEST, LATEST).atZone(zone);
        if (span.end() != null && time.minusDays(1).toInstant().isAfter(span.end())) {
            // The bounds rule that out, but DuckDB's driver gives a date of -infinity as one far ahead.
            return EARLIEST.toInstant(ZoneOffset.UTC);
        }
        Instant later = time.withLaterOffsetAtOverlap().toInstant();
        return kind == Column.Kind.WALL_CLOCK && span.contains(later) ? later : time.toInstant();
    }

    /** Drivers give {@code infinity} as a time so far off that arithmetic on it overflows. */
    private static <T extends Comparable<? super T>> T finite(T time, T earliest, T latest) {
        return time.compareTo(earliest) < 0 ? earliest : time.compareTo(latest) > 0 ? latest : time;
    }

    /** How many microseconds the column's clock is ahead of UTC at an instant. */
    public long offsetAt(Instant time) {
        return kind == Column.Kind.INSTANT
                ? 0
                : TimeUnit.SECONDS.toMicros(zone.getRules().getOffset(time).getTotalSeconds());
    }

    /** What {@link Dialect#epochMicros} gives for a row of this instant. */
    public long clockMicros(Instant time) {
        long clock = Span.micros(time) + offsetAt(time);
        return kind == Column.Kind.DATE ? clock - Math.floorMod(clock, TimeUnit.DAYS.toMicros(1)) : clock;
    }

    /**
     * The time up to which the zone's offset stays the same, with a margin before the next change. It is before {@code
     * from} if that is within the margin.
     */
    public Instant steadyUntil(Instant from) {
        ZoneOffsetTransition change = isLocal() ? zone.getRules().nextTransition(from.minus(MARGIN)) : null;
        return change == null ? Instant.MAX : change.getInstant().minus(MARGIN);
    }

    /** Whether its values are those of a clock that is not in UTC. */
    public boolean isLocal() {
        return kind != Column.Kind.INSTANT && !zone.normalized().equals(ZoneOffset.UTC);
    }

    /**
     * Cuts the span in two if it ends in the second pass of a repeated hour, since there the greatest value is not the
     * newest row.
     */
    public List<Span> ordered(Span span) {
        ZoneOffsetTransition change = span.end() == null ? null : setBackBefore(span.end());
        if (change == null
                || !span.contains(change.getInstant())
                || !LocalDateTime.ofInstant(span.end(), zone).isBefore(change.getDateTimeBefore())) {
            return List.of(span);
        }
        return List.of(new Span(span.start(), change.getInstant()), new Span(change.getInstant(), span.end()));
    }

    Object lower(Instant start, Span span) {
        if (kind != Column.Kind.WALL_CLOCK) {
            return bound(start);
        }
        LocalDateTime clock = LocalDateTime.ofInstant(start, zone);
        ZoneOffsetTransition change = zone.getRules().nextTransition(start);
        return change != null
                        && span.contains(change.getInstant())
                        && change.getDateTimeAfter().isBefore(clock)
                ? change.getDateTimeAfter()
                : clock;
    }

    Object upper(Instant end, Span span) {
        if (kind != Column.Kind.WALL_CLOCK) {
            return bound(end);
        }
        LocalDateTime clock = LocalDateTime.ofInstant(end, zone);
        ZoneOffsetTransition change = setBackBefore(end.plusNanos(1));
        boolean crossed =
                change != null && (span.start() == null || span.start().isBefore(change.getInstant()));
        return change != null && crossed && change.getDateTimeBefore().isAfter(clock)
                ? change.getDateTimeBefore()
                : clock;
    }

    private @Nullable ZoneOffsetTransition setBackBefore(Instant time) {
        ZoneOffsetTransition change =
                kind == Column.Kind.WALL_CLOCK ? zone.getRules().previousTransition(time) : null;
        return change != null && change.isOverlap() ? change : null;
    }

    /** A date stands for its midnight, so a bound is the first date that begins at or after it. */
    private Object bound(Instant time) {
        return kind == Column.Kind.DATE
                ? LocalDate.ofInstant(time.minusNanos(1), zone).plusDays(1)
                : time;
    }
}
