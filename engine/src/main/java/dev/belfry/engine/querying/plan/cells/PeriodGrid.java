package dev.belfry.engine.querying.plan.cells;

import static dev.belfry.engine.querying.criteria.Span.micros;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Dialect;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calendar periods. They are never merged, so any measure can be read this way. Their edges are computed here, so the
 * database needs no time zone data.
 */
public record PeriodGrid(Periods periods) implements TimeGrid {
    /** Consecutive periods of equal length are numbered by one division, and a CASE picks the division. */
    @Override
    public Buckets buckets(@Nullable TimeColumn column, Span span, Dialect dialect) {
        TimeColumn time = Objects.requireNonNull(column);
        List<Instant> starts = Stream.iterate(
                        Objects.requireNonNull(span.start()), edge -> micros(edge) <= span.endMicros(), periods::endOf)
                .toList();
        long[] edges = starts.stream().mapToLong(time::clockMicros).toArray();
        int size = edges.length - 1;
        String micros = dialect.epochMicros(time.sql(), time.kind());
        StringBuilder cases = new StringBuilder();
        String last = "";
        long start = edges[0];
        for (int period = 0; period < size; ) {
            long length = edges[period + 1] - start;
            int end = period + 1;
            while (length > 0 && end < size && edges[end + 1] - edges[end] == length) {
                end++;
            }
            if (length > 0) {
                if (!last.isEmpty()) {
                    cases.append(" WHEN %s < %s THEN %s".formatted(micros, dialect.literal(start), last));
                }
                last = period + " + " + dialect.floorDiv("(" + micros + " - " + dialect.literal(start) + ")", length);
                start = edges[end];
            }
            period = end;
        }
        // If every period has zero length, all rows are in a repeated hour and belong to no period.
        String only = last.isEmpty() ? dialect.floorDiv(micros, 1) : last;
        return new Buckets(
                cases.isEmpty() ? only : "CASE" + cases + " ELSE " + last + " END",
                period -> period >= 0 && period < size,
                period -> micros(starts.get((int) period)));
    }

    @Override
    public long cellsPerKey(Span span) {
        return 1 + Objects.requireNonNull(span.length()).dividedBy(periods.length());
    }
}
