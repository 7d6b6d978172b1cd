package dev.belfry.engine.querying.plan.cells;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Dialect;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** How an aggregation cuts its span into buckets. Aggregations share a scan only if their grids are equal. */
public sealed interface TimeGrid permits TimeGrid.Whole, TimeGrid.Gaps, RegularGrid, PeriodGrid {

    /**
     * @param sql the number of a row's bucket; null if there is only bucket 0
     * @param exists false for a number whose rows belong to no bucket
     * @param start where a bucket starts, in microseconds since the epoch
     */
    record Buckets(@Nullable String sql, LongPredicate exists, LongUnaryOperator start) {}

    Buckets buckets(@Nullable TimeColumn time, Span span, Dialect dialect);

    /** About how many cells each key may have in the span. */
    default long cellsPerKey(Span span) {
        return 1;
    }

    enum Whole implements TimeGrid {
        SPAN;

        @Override
        public Buckets buckets(@Nullable TimeColumn time, Span span, Dialect dialect) {
            return new Buckets(null, bucket -> true, bucket -> span.startMicros());
        }
    }

    /**
     * Finds the gaps between rows, for the measures MIN and MAX of time. The database returns only each key's first and
     * last bucket, and those that follow a gap longer than a bucket. A third value is that gap in microseconds, which is
     * quicker to read than another time.
     */
    record Gaps(RegularGrid grid) implements TimeGrid {
        @Override
        public Buckets buckets(@Nullable TimeColumn time, Span span, Dialect dialect) {
            return grid.buckets(time, span, dialect);
        }

        /**
         * @param keys the columns of the SELECT that tell one key from another
         * @param first the column of MIN, after which comes that of MAX
         */
        public String around(String select, List<String> keys, int first, TimeColumn time, Dialect dialect) {
            return """
                    SELECT * FROM (SELECT belfry_buckets.*, %1$s - LAG(%2$s) OVER (%3$s) AS belfry_gap, LEAD(1) OVER (%3$s) AS belfry_more
                    FROM (%4$s) belfry_buckets) belfry_gaps
                    WHERE belfry_gap IS NULL OR belfry_more IS NULL OR belfry_gap > %5$s""".formatted(
                            dialect.epochMicros(Sql.alias(first), time.kind()),
                            dialect.epochMicros(Sql.alias(first + 1), time.kind()),
                            Sql.partitionBy(keys) + "ORDER BY " + Sql.alias(first),
                            select,
                            grid.width());
        }
    }
}
