package dev.belfry.engine.querying.source;

import java.util.List;
import java.util.function.Consumer;

/** One database. It connects at first use, sends nothing unasked, and is safe to call from many threads. */
public interface Source extends AutoCloseable {
    String name();

    Dialect dialect();

    /** How many statements can run side by side. */
    int connections();

    /**
     * Runs one read-only statement under the source's deadline, and streams its rows.
     *
     * @param maxRows one row more is an error, never a shorter answer
     * @return the columns, also when there are no rows
     * @throws SourceException for every failure of the database
     */
    List<Column> query(String sql, long maxRows, Consumer<ResultRow> eachRow);

    /** As {@link #query}, but where a table's lock would hold it up, it fails within a second. */
    default List<Column> queryUnlessLocked(String sql, long maxRows, Consumer<ResultRow> eachRow) {
        return query(sql, maxRows, eachRow);
    }

    /** Runs an operator's action, once and without a retry. Only a writable source accepts it. */
    void execute(String sql);

    @Override
    void close();
}
