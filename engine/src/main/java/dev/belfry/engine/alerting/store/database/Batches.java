package dev.belfry.engine.alerting.store.database;

import dev.belfry.engine.support.Lists;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Work on many rows. */
public final class Batches {
    /** A flood of alerts is many times larger as text than in memory, so only this many rows are text at once. */
    public static final int ROWS_AT_ONCE = 250;

    private Batches() {}

    /** Runs the statement once for each item, in order, and gives the number of rows that each run changed. */
    public static <T> int[] run(Handle handle, String sql, List<T> items, BiConsumer<PreparedBatch, T> bind) {
        IntStream.Builder changed = IntStream.builder();
        for (List<T> some : Lists.chunks(items, ROWS_AT_ONCE)) {
            try (PreparedBatch batch = handle.prepareBatch(sql)) {
                for (T item : some) {
                    bind.accept(batch, item);
                    batch.add();
                }
                IntStream.of(batch.execute()).forEach(changed);
            }
        }
        return changed.build().toArray();
    }

    /** Repeats a delete, whose parameters are the time and a limit, in short transactions: no page waits for it. */
    public static void deleteInSteps(StateDatabase database, int rowsAtOnce, String delete, Instant before) {
        int deleted;
        do {
            deleted = database.write(handle -> handle.execute(delete, before.toEpochMilli(), rowsAtOnce));
        } while (deleted == rowsAtOnce);
    }
}
