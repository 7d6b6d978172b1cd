package dev.belfry.engine.querying.plan.cells;

import static dev.belfry.engine.querying.criteria.Span.micros;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Dialect;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Buckets of one length, which merge into any span whose edges are on the grid. Times are in microseconds.
 *
 * @param origin one of the edges
 * @param offset of the time column's clock, which must not change within the span that is read
 * @param marks whether the first microsecond after each edge is a bucket of its own, so that a span can include its
 *     last instant
 * @param joined spans that are each read as a single bucket, since no window begins or ends inside them
 */
public record RegularGrid(long width, long origin, long offset, boolean marks, List<Span> joined) implements TimeGrid {
    public RegularGrid {
        origin = Math.floorMod(origin, width);
    }

    public static RegularGrid of(Duration width, Instant edge, TimeColumn time, Instant at) {
        return new RegularGrid(TimeUnit.MICROSECONDS.convert(width), micros(edge), time.offsetAt(at), false, List.of());
    }

    /** The coarsest grid that has this one's edges and one more. */
    public RegularGrid with(Instant edge) {
        if (isEdge(edge)) {
            return this;
        }
        long distance = micros(edge) - origin;
        boolean mark = Math.floorMod(distance, 1_000) == 1;
        BigInteger common = BigInteger.valueOf(width).gcd(BigInteger.valueOf(mark ? distance - 1 : distance));
        return new RegularGrid(common.longValue(), origin, offset, marks || mark, joined);
    }

    public RegularGrid joining(List<Span> spans) {
        return new RegularGrid(width, origin, offset, marks, spans);
    }

    public boolean isEdge(Instant time) {
        return Math.floorMod(micros(time) - origin, width) <= (marks ? 1 : 0);
    }

    /** The last edge that is not after the instant. */
    public Instant floor(Instant time) {
        return Span.instant(micros(time) - Math.floorMod(micros(time) - origin, width));
    }

    public long bucket(Instant time) {
        long since = micros(time) - origin;
        for (Span span : joined) {
            since = span.contains(time) ? span.endMicros() - 1 - origin : since;
        }
        return Math.floorDiv(since, width) + (marks ? Math.floorDiv(since - 1, width) : 0);
    }

    @Override
    public Buckets buckets(@Nullable TimeColumn column, Span span, Dialect dialect) {
        TimeColumn time = Objects.requireNonNull(column);
        String since = dialect.epochMicros(time.sql(), time.kind()) + " - " + dialect.literal(origin + offset);
        String sql = dialect.floorDiv(since, width) + (marks ? " + " + dialect.floorDiv(since + " - 1", width) : "");
        for (Span one : joined) {
            sql = "CASE WHEN %s THEN %s ELSE %s END"
                    .formatted(
                            String.join(" AND ", time.bounds(one, dialect)),
                            dialect.literal(bucket(Span.instant(one.endMicros() - 1))),
                            sql);
        }
        return new Buckets(sql, bucket -> true, bucket -> Math.max(span.startMicros(), start(bucket)));
    }

    @Override
    public long cellsPerKey(Span span) {
        long start = span.start() == null ? joined.get(0).endMicros() : span.startMicros();
        long length = span.endMicros() - start;
        for (Span one : joined) {
            length -= Math.max(0, one.endMicros() - Math.max(start, one.startMicros()));
        }
        return 1 + Math.max(0, length) / width;
    }

    private long start(long bucket) {
        return origin + (marks ? Math.floorDiv(bucket + 1, 2) * width + Math.floorMod(bucket + 1, 2) : bucket * width);
    }
}
