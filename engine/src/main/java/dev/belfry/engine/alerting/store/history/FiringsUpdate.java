package dev.belfry.engine.alerting.store.history;

import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.TimelineEntry.Kind;
import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Sums up new timeline entries into the tables of firings and pages. Several nodes may run it at once. */
record FiringsUpdate(StateDatabase database) {
    private static final String LOCK = "firings";
    private static final int ENTRIES_AT_ONCE = 500;
    /** The firing that an entry belongs to, given its alert and its id. */
    private static final String ITS_FIRING = "(select max(id) from firings where alert = ? and id < ?)";

    private record Numbered(long id, TimelineEntry entry) {
        boolean is(Kind kind) {
            return entry.kind() == kind && entry.alert() != null;
        }
    }

    void run() {
        List<Numbered> entries;
        do {
            long done = database.read(FiringsUpdate::progress);
            entries = database.read(handle -> handle.select(
                            "select id, entry from timeline where id > ? order by id limit ?", done, ENTRIES_AT_ONCE)
                    .map((row, context) ->
                            new Numbered(row.getLong(1), StoredJson.read(row.getString(2), TimelineEntry.class)))
                    .list());
            if (!entries.isEmpty()) {
                store(done, entries);
            }
        } while (entries.size() == ENTRIES_AT_ONCE);
    }

    private void store(long done, List<Numbered> entries) {
        database.change(handle -> {
            database.lock(handle, LOCK);
            // What another node has stored in the meantime is left out.
            long stored = Math.max(done, progress(handle));
            List<Numbered> fresh =
                    entries.stream().filter(one -> one.id() > stored).toList();
            if (!fresh.isEmpty()) {
                addFirings(handle, fresh);
                follow(handle, fresh);
                if (rename(handle, fresh)) {
                    follow(handle, fresh);
                }
                handle.execute(
                        "update firings_progress set entry = ?",
                        fresh.get(fresh.size() - 1).id());
            }
        });
    }

    private static void follow(Handle handle, List<Numbered> entries) {
        addPages(handle, entries);
        setFirst(handle, "paged_at", Kind.TOLD, entries);
        setFirst(handle, "acknowledged_at", Kind.ACKNOWLEDGED, entries);
        setFirst(handle, "resolved_at", Kind.RESOLVED, entries);
    }

    /** Says whether there was any to rename. */
    private static boolean rename(Handle handle, List<Numbered> entries) {
        List<Numbered> renamed = entries.stream()
                .filter(one -> one.is(Kind.RENAMED) && one.entry().incident() != null)
                .toList();
        Bulk.update(
                handle,
                "update firings set alert = ?, monitor = ?, source = ?, alert_key = ? where alert = ? and resolved_at is null",
                renamed,
                one -> Bulk.row(
                        one.entry().alert(),
                        one.entry().monitor(),
                        one.entry().source(),
                        StoredJson.write(one.entry().key()),
                        one.entry().incident()));
        return !renamed.isEmpty();
    }

    private static void addFirings(Handle handle, List<Numbered> entries) {
        Bulk.update(
                handle,
                "insert into firings (id, alert, monitor, source, alert_key, fired_at) values (?, ?, ?, ?, ?, ?)",
                entries.stream().filter(one -> one.is(Kind.FIRED)).toList(),
                one -> Bulk.row(
                        one.id(),
                        one.entry().alert(),
                        one.entry().monitor(),
                        one.entry().source(),
                        StoredJson.write(one.entry().key()),
                        one.entry().at().toEpochMilli()));
    }

    private static void addPages(Handle handle, List<Numbered> entries) {
        Bulk.update(
                handle,
                "insert into pages (incident, at, firing) select ?, ?, id from firings where id = " + ITS_FIRING
                        + " on conflict do nothing",
                entries.stream()
                        .filter(one -> one.is(Kind.TOLD) && one.entry().text().startsWith("trigger "))
                        .toList(),
                one -> Bulk.row(
                        one.entry().incident(),
                        one.entry().at().toEpochMilli(),
                        one.entry().alert(),
                        one.id()));
    }

    private static void setFirst(Handle handle, String column, Kind kind, List<Numbered> entries) {
        Bulk.update(
                handle,
                "update firings set " + column + " = ? where " + column + " is null and id = " + ITS_FIRING,
                entries.stream().filter(one -> one.is(kind)).toList(),
                one -> Bulk.row(one.entry().at().toEpochMilli(), one.entry().alert(), one.id()));
    }

    private static long progress(Handle handle) {
        return handle.select("select entry from firings_progress")
                .mapTo(Long.class)
                .one();
    }
}
