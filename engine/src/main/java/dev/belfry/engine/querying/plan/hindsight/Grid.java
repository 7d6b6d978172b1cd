package dev.belfry.engine.querying.plan.hindsight;

import static dev.belfry.engine.querying.criteria.Span.micros;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Cuts time at regular marks. Each mark is a bucket of its own, one microsecond long, so that a span may end either
 * just before a mark or just after it.
 *
 * @param width between marks, in microseconds
 * @param origin one of the marks, in microseconds since the epoch
 */
record Grid(long width, long origin) {
    private static final int FEWEST_TO_HALVE = 40;

    static Grid of(Duration width, Instant mark) {
        return new Grid(TimeUnit.MICROSECONDS.convert(width), micros(mark.truncatedTo(ChronoUnit.MILLIS)));
    }

    /** The coarsest grid that has this one's marks and one more. */
    Grid with(Instant mark) {
        long distance = micros(mark.truncatedTo(ChronoUnit.MILLIS)) - origin;
        return new Grid(
                BigInteger.valueOf(width).gcd(BigInteger.valueOf(distance)).longValue(), origin);
    }

    /** A long span in two, cut at a mark so that no bucket is in both. A short one stays whole. */
    List<Span> halves(Span span) {
        long start = micros(Objects.requireNonNull(span.start()));
        long marks = (micros(Objects.requireNonNull(span.end())) - start) / width;
        if (marks < FEWEST_TO_HALVE) {
            return List.of(span);
        }
        long middle = start + marks / 2 * width;
        Instant cut = Instant.EPOCH.plus(middle - Math.floorMod(middle - origin, width), ChronoUnit.MICROS);
        return List.of(new Span(span.start(), cut), new Span(cut, span.end()));
    }

    boolean isEdge(Instant time) {
        return Math.floorMod(micros(time) - origin, width) <= 1;
    }

    long bucket(Instant time) {
        long since = micros(time) - origin;
        return Math.floorDiv(since, width) + Math.floorDiv(since - 1, width);
    }

    /** {@link #bucket} in SQL, for a column whose zone keeps the offset that it has at an instant. */
    String sql(TimeColumn time, Instant at, Dialect dialect) {
        int offset = time.kind() == Column.Kind.INSTANT
                ? 0
                : time.zone().getRules().getOffset(at).getTotalSeconds();
        long mark = origin + TimeUnit.SECONDS.toMicros(offset);
        String micros = dialect.epochMicros(time.sql(), time.kind());
        return dialect.floorDiv(micros + " - " + dialect.literal(mark), width) + " + "
                + dialect.floorDiv(micros + " - " + dialect.literal(mark + 1), width);
    }
}
