package dev.belfry.engine.alerting.store.history;

import dev.belfry.engine.alerting.store.database.Batches;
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
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The stored {@link Firing}s and their pages. Call {@link #catchUp} before reading them. */
public final class Firings {
    private static final int PRUNED_AT_ONCE = 2000;
    /** Marks are what people taught Belfry, and {@code tune} needs them for longer than other history is kept. */
    private static final Duration MARKS_KEPT = Duration.ofDays(366);

    /** Gets a page's time, and the first firing that it was about. */
    public interface PageReader {
        void read(Instant at, Firing firing);
    }

    private final StateDatabase database;

    public Firings(StateDatabase database) {
        this.database = database;
    }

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
                    .setFetchSize(Batches.ROWS_AT_ONCE)
                    .map((row, context) -> firing(row))
                    .forEach(reader);
            return handle;
        });
    }

    public void forEachPage(Instant from, Instant to, PageReader reader) {
        database.read(handle -> {
            handle.select(
                            "select firings.*, pages.at from pages join firings on firings.id = pages.firing where at >= ? and at < ?",
                            from.toEpochMilli(),
                            to.toEpochMilli())
                    .setFetchSize(Batches.ROWS_AT_ONCE)
                    .map((row, context) -> Map.entry(Instant.ofEpochMilli(row.getLong(13)), firing(row)))
                    .forEach(page -> reader.read(page.getKey(), page.getValue()));
            return handle;
        });
    }

    /** The monitor's latest that pass the filter, newest first. */
    public List<Firing> ofMonitor(String monitor, Predicate<Firing> filter, int most) {
        return database.read(
                handle -> handle.select("select * from firings where monitor = ? order by id desc", monitor)
                        .setFetchSize(Batches.ROWS_AT_ONCE)
                        .map((row, context) -> firing(row))
                        .withStream(rows -> rows.filter(filter).limit(most).toList()));
    }

    /** The alert's last firing that had begun by then. */
    public Optional<Firing> lastBy(String alert, Instant time) {
        return database.read(handle -> handle.select(
                        "select * from firings where alert = ? and fired_at <= ? order by id desc limit 1",
                        alert,
                        time.toEpochMilli())
                .map((row, context) -> firing(row))
                .findOne());
    }

    public List<Firing> marked(String monitor) {
        return database.read(handle -> handle.select(
                        "select * from firings where monitor = ? and mark is not null order by id desc", monitor)
                .map((row, context) -> firing(row))
                .list());
    }

    public void mark(List<Firing> firings, Firing.Mark mark, String by, Instant at) {
        database.change(handle -> Batches.run(
                handle,
                "update firings set mark = ?, marked_by = ?, marked_at = ? where id = ?",
                firings,
                (batch, firing) -> batch.bind(0, mark.name())
                        .bind(1, by)
                        .bind(2, at.toEpochMilli())
                        .bind(3, firing.id())));
    }

    public void prune(Instant before) {
        Batches.deleteInSteps(
                database,
                PRUNED_AT_ONCE,
                "delete from pages where (incident, at) in (select incident, at from pages where at < ? limit ?)",
                before);
        Batches.deleteInSteps(
                database,
                PRUNED_AT_ONCE,
                "delete from firings where id in (select id from firings where mark is null and resolved_at < ? limit ?)",
                before);
        Batches.deleteInSteps(
                database,
                PRUNED_AT_ONCE,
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
                time(row, 7),
                time(row, 8),
                time(row, 9),
                mark == null ? null : Firing.Mark.valueOf(mark),
                row.getString(11),
                time(row, 12));
    }

    private static @Nullable Instant time(ResultSet row, int column) throws SQLException {
        long millis = row.getLong(column);
        return row.wasNull() ? null : Instant.ofEpochMilli(millis);
    }
}
