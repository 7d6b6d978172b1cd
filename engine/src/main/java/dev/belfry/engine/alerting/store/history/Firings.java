package dev.belfry.engine.alerting.store.history;

import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.rules.model.Key;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The stored {@link Firing}s and their pages. Call {@link #catchUp} before reading them. */
public record Firings(StateDatabase database) {
    /** Marks are what people taught Belfry, and {@code tune} needs them for longer than other history is kept. */
    private static final Duration MARKS_KEPT = Duration.ofDays(366);

    /** Takes in the timeline's new entries, in short transactions. This is kept apart so that no page waits for it. */
    public void catchUp() {
        new FiringsUpdate(database).run();
    }

    /** Those that began in a span, without its end. */
    public void forEach(Instant from, Instant to, Consumer<Firing> reader) {
        database.read(handle -> {
            handle.select(
                            "select * from firings where fired_at >= ? and fired_at < ?",
                            from.toEpochMilli(),
                            to.toEpochMilli())
                    .setFetchSize(Bulk.ROWS_AT_ONCE)
                    .map((row, context) -> firing(row))
                    .forEach(reader);
            return handle;
        });
    }

    /** The reader gets each page's time, and the first firing that it was about. */
    public void forEachPage(Instant from, Instant to, BiConsumer<Instant, Firing> reader) {
        database.read(handle -> {
            handle.select(
                            "select firings.*, pages.at from pages join firings on firings.id = pages.firing where at >= ? and at < ?",
                            from.toEpochMilli(),
                            to.toEpochMilli())
                    .setFetchSize(Bulk.ROWS_AT_ONCE)
                    .map((row, context) -> Map.entry(Instant.ofEpochMilli(row.getLong(13)), firing(row)))
                    .forEach(page -> reader.accept(page.getKey(), page.getValue()));
            return handle;
        });
    }

    /** The monitor's latest that pass the filter, newest first. */
    public List<Firing> ofMonitor(String monitor, Predicate<Firing> filter, int most) {
        return newest("monitor = ?", filter, most, monitor);
    }

    /** The alert's last firing that had begun by then. */
    public Optional<Firing> lastBy(String alert, Instant time) {
        return newest("alert = ? and fired_at <= ?", firing -> true, 1, alert, time.toEpochMilli()).stream()
                .findFirst();
    }

    public List<Firing> marked(String monitor) {
        return newest("monitor = ? and mark is not null", firing -> true, Integer.MAX_VALUE, monitor);
    }

    private List<Firing> newest(String where, Predicate<Firing> filter, int most, Object... values) {
        return database.read(
                handle -> handle.select("select * from firings where " + where + " order by id desc", values)
                        .setFetchSize(Bulk.ROWS_AT_ONCE)
                        .map((row, context) -> firing(row))
                        .withStream(rows -> rows.filter(filter).limit(most).toList()));
    }

    public void mark(List<Firing> firings, Firing.Mark mark, String by, Instant at) {
        database.change(handle -> Bulk.update(
                handle,
                "update firings set mark = ?, marked_by = ?, marked_at = ? where id = ?",
                firings,
                firing -> Bulk.row(mark.name(), by, at.toEpochMilli(), firing.id())));
    }

    public void prune(Instant before) {
        Bulk.deleteInSteps(
                database,
                "delete from pages where (incident, at) in (select incident, at from pages where at < ? limit ?)",
                before);
        Bulk.deleteInSteps(
                database,
                "delete from firings where id in (select id from firings where mark is null and resolved_at < ? limit ?)",
                before);
        Bulk.deleteInSteps(
                database,
                "delete from firings where id in (select id from firings where fired_at < ? limit ?)",
                before.minus(MARKS_KEPT));
    }

    private static Firing firing(ResultSet row) throws SQLException {
        String mark = row.getString(10);
        return new Firing(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                StoredJson.read(row.getString(5), Key.class),
                Instant.ofEpochMilli(row.getLong(6)),
                Bulk.instant(row, "paged_at"),
                Bulk.instant(row, "acknowledged_at"),
                Bulk.instant(row, "resolved_at"),
                mark == null ? null : Firing.Mark.valueOf(mark),
                row.getString(11),
                Bulk.instant(row, "marked_at"));
    }
}
