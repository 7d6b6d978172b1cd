package dev.belfry.engine.alerting.store.history;

import dev.belfry.engine.alerting.store.database.Batches;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** The stored record of who did what. */
public final class AuditLog {
    /** An entry with its place in the log. */
    public record Numbered(long id, AuditEntry entry) {}

    private static final int PRUNED_AT_ONCE = 2000;

    private final StateDatabase database;

    public AuditLog(StateDatabase database) {
        this.database = database;
    }

    /** Call it within the transaction of the act, so that neither is stored without the other. */
    public void add(List<AuditEntry> entries) {
        database.change(handle -> Batches.run(
                handle,
                "insert into audit (at, entry) values (?, ?)",
                entries,
                (batch, entry) -> batch.bind(0, entry.at().toEpochMilli()).bind(1, StoredJson.write(entry))));
    }

    /** The latest entries that pass the filter, newest first. */
    public List<Numbered> latest(long beforeId, Predicate<AuditEntry> filter, int most) {
        return database.read(handle -> handle.select(
                        "select id, entry from audit where id < ? order by id desc", beforeId)
                .setFetchSize(Batches.ROWS_AT_ONCE)
                .map((row, context) ->
                        new Numbered(row.getLong(1), StoredJson.read(row.getString(2), AuditEntry.class)))
                .withStream(rows ->
                        rows.filter(row -> filter.test(row.entry())).limit(most).toList()));
    }

    public void prune(Instant before) {
        Batches.deleteInSteps(
                database,
                PRUNED_AT_ONCE,
                "delete from audit where id in (select id from audit where at < ? limit ?)",
                before);
    }
}
