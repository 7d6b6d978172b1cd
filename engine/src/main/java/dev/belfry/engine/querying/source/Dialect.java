package dev.belfry.engine.querying.source;

import dev.belfry.rules.sql.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few pieces of SQL that databases spell differently. Arguments and results are SQL text. */
public interface Dialect {

    Syntax syntax();

    /** Whether the database finds rows through indexes, where a warehouse scans columns. */
    boolean hasIndexes();

    Arithmetic arithmetic();

    /** Null if the database cannot be asked what a SELECT would cost. */
    default @Nullable Explain explain() {
        return null;
    }

    /** A typed literal for any value that {@link ResultRow#value} gives. Times keep their microseconds. */
    String literal(@Nullable Object value);

    /** Microseconds since the epoch, as an integer. A wall clock or a date is read as if it were in UTC. */
    String epochMicros(String time, Column.Kind kind);

    /** Integer division, rounding down. */
    String floorDiv(String dividend, long divisor);

    /** An aggregate: how many rows meet the condition. 0 over no rows. */
    String countIf(String condition);

    /** An integer of at most 64 bits that is the same for rows with the same values in these columns. Null if there is none. */
    default @Nullable String hash(List<String> columns) {
        return null;
    }

    /** The statement, cut to its first rows. */
    String limit(String select, long rows);

    /** A SELECT that gives exactly these rows, or none, under these names and kinds. */
    String inlineRows(List<Column> columns, List<List<@Nullable Object>> rows);
}
