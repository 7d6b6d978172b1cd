package dev.belfry.engine.alerting.store.database;

import dev.belfry.engine.support.Lists;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Statements on many rows. They go straight to JDBC and take many rows at once, since binding by name and a statement
 * for each row would double the cost of a flood.
 */
public final class Bulk {
    /** A flood of alerts is many times larger as text than in memory, so only this many rows are text at once. */
    public static final int ROWS_AT_ONCE = 250;

    private static final int IN_ONE_STATEMENT = 100;
    private static final int DELETED_AT_ONCE = 1000;

    public interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    private Bulk() {}

    public static @Nullable Object[] row(@Nullable Object... values) {
        return values;
    }

    /** A time that is stored as milliseconds. */
    public static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
        long millis = row.getLong(column);
        return row.wasNull() ? null : Instant.ofEpochMilli(millis);
    }

    /** Repeats a delete, whose parameters are the time and a limit, in short transactions: no page waits for it. */
    public static void deleteInSteps(StateDatabase database, String delete, Instant before) {
        int deleted;
        do {
            deleted = database.write(handle -> handle.execute(delete, before.toEpochMilli(), DELETED_AT_ONCE));
        } while (deleted == DELETED_AT_ONCE);
    }

    /** @param sql has {@code %s} in place of the list of rows */
    public static <T> void insert(Handle handle, String sql, List<T> items, Function<T, @Nullable Object[]> valuesOf) {
        run(handle, sql, items, valuesOf, null);
    }

    /** @param sql has {@code %s} in place of the list of values in {@code in (...)} */
    public static void select(Handle handle, String sql, List<?> values, RowReader reader) {
        run(handle, sql, values, value -> row(value), reader);
    }

    /** Runs the statement once for each item, and gives the number of rows that each run changed. */
    public static <T> int[] update(Handle handle, String sql, List<T> items, Function<T, @Nullable Object[]> valuesOf) {
        if (items.isEmpty()) {
            return new int[0];
        }
        try (PreparedStatement statement = handle.getConnection().prepareStatement(sql)) {
            IntStream.Builder changed = IntStream.builder();
            for (List<T> some : Lists.chunks(items, ROWS_AT_ONCE)) {
                for (T item : some) {
                    bind(statement, 0, valuesOf.apply(item));
                    statement.addBatch();
                }
                IntStream.of(statement.executeBatch()).forEach(changed);
            }
            return changed.build().toArray();
        } catch (SQLException e) {
            throw new ConnectionException(e);
        }
    }

    private static <T> void run(
            Handle handle,
            String sql,
            List<T> items,
            Function<T, @Nullable Object[]> valuesOf,
            @Nullable RowReader reader) {
        int whole = items.size() - items.size() % IN_ONE_STATEMENT;
        try {
            for (List<T> part : List.of(items.subList(0, whole), items.subList(whole, items.size()))) {
                if (!part.isEmpty()) {
                    runInChunks(handle, sql, Lists.chunks(part, IN_ONE_STATEMENT), valuesOf, reader);
                }
            }
        } catch (SQLException e) {
            throw new ConnectionException(e);
        }
    }

    /** @param chunks all of one size */
    private static <T> void runInChunks(
            Handle handle,
            String sql,
            List<List<T>> chunks,
            Function<T, @Nullable Object[]> valuesOf,
            @Nullable RowReader reader)
            throws SQLException {
        int columns = valuesOf.apply(chunks.get(0).get(0)).length;
        String row = "(" + "?, ".repeat(columns - 1) + "?)";
        String rows = String.join(", ", Collections.nCopies(chunks.get(0).size(), row));
        try (PreparedStatement statement = handle.getConnection().prepareStatement(sql.formatted(rows))) {
            ForkJoinTask<List<@Nullable Object[]>> next = null;
            for (int number = 0; number < chunks.size(); number++) {
                List<@Nullable Object[]> values = next == null ? valuesOf(chunks.get(number), valuesOf) : next.join();
                if (number + 1 < chunks.size()) {
                    // Another core writes the next rows' JSON while the database takes these.
                    List<T> following = chunks.get(number + 1);
                    next = ForkJoinTask.adapt(() -> valuesOf(following, valuesOf))
                            .fork();
                }
                for (int i = 0; i < values.size(); i++) {
                    bind(statement, i * columns, values.get(i));
                }
                if (reader == null) {
                    statement.executeUpdate();
                    continue;
                }
                try (ResultSet found = statement.executeQuery()) {
                    while (found.next()) {
                        reader.read(found);
                    }
                }
            }
        }
    }

    private static <T> List<@Nullable Object[]> valuesOf(List<T> items, Function<T, @Nullable Object[]> valuesOf) {
        return items.stream().map(valuesOf).toList();
    }

    private static void bind(PreparedStatement statement, int before, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(before + i + 1, values[i]);
        }
    }
}
