package dev.belfry.engine.alerting.store.history;

import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** The stored record of who did what. */
public record AuditLog(StateDatabase database) {
    /** An entry with its place in the log. */
    public record Numbered(long id, AuditEntry entry) {}

    /** Call it within the transaction of the act, so that neither is stored without the other. */
    public void add(List<AuditEntry> entries) {
        database.change(handle -> Bulk.update(
                handle,
                "insert into audit (at, entry) values (?, ?)",
                entries,
                entry -> Bulk.row(entry.at().toEpochMilli(), StoredJson.write(entry))));
    }

    /** The latest entries that pass the filter, newest first. */
    public List<Numbered> latest(long beforeId, Predicate<AuditEntry> filter, int most) {
        return database.read(handle -> handle.select(
                        "select id, entry from audit where id < ? order by id desc", beforeId)
                .setFetchSize(Bulk.ROWS_AT_ONCE)
                .map((row, context) ->
                        new Numbered(row.getLong(1), StoredJson.read(row.getString(2), AuditEntry.class)))
                .withStream(rows ->
                        rows.filter(row -> filter.test(row.entry())).limit(most).toList()));
    }

    public void prune(Instant before) {
        Bulk.deleteInSteps(
                database, "delete from audit where id in (select id from audit where at < ? limit ?)", before);
    }
}
