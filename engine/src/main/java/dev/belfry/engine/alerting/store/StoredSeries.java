package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.support.Lists;
import dev.belfry.notifiers.text.Ids;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** Series in the state. A row holds one key's week, so a new point rewrites little and a long read has few rows. */
public record StoredSeries(StateDatabase database) implements SeriesStore {
    private static final long WEEK = Duration.ofDays(7).toSeconds();

    @Override
    public void put(String series, List<Point> points, Duration keep) {
        if (points.isEmpty()) {
            return;
        }
        database.change(handle -> {
            database.lock(handle, "series " + series);
            Lists.grouped(points, point -> week(point.at())).forEach((week, ofWeek) -> {
                List<List<Point>> byKey =
                        List.copyOf(Lists.grouped(ofWeek, Point::key).values());
                Lists.chunks(byKey, Bulk.ROWS_AT_ONCE).forEach(some -> merge(handle, series, week, some, keep));
            });
        });
    }

    @Override
    public void read(String series, Span span, Consumer<Point> reader) {
        database.read(handle -> read(handle, series, span, reader));
    }

    static boolean read(Handle handle, String series, Span span, Consumer<Point> reader) {
        String weeks = "select key_json, body from series where name = ? and week between ? and ? order by week, id";
        return scan(handle.select(weeks, series, firstWeek(span), lastWeek(span)), span, reader);
    }

    @Override
    public void read(String series, Key key, Span span, Consumer<Point> reader) {
        database.read(handle -> {
            // Naming each week lets the primary key find the rows without passing those of other keys.
            long first = Math.max(firstWeek(span), storedWeek(handle, "min", series));
            long last = Math.min(lastWeek(span), storedWeek(handle, "max", series));
            return first <= last
                    && scan(
                            handle.createQuery("""
                                            select key_json, body from series
                                            where name = :name and week in (<weeks>) and id = :id order by week""")
                                    .bind("name", series)
                                    .bindList(
                                            "weeks",
                                            LongStream.rangeClosed(first, last)
                                                    .boxed()
                                                    .toList())
                                    .bind("id", id(key)),
                            span,
                            reader);
        });
    }

    /** Drops the weeks whose points are all past the time for which they were to be kept. */
    public void prune(Instant now) {
        Bulk.deleteInSteps(database, """
                delete from series where (name, week, id) in
                  (select name, week, id from series where expires_at < ? limit ?)""", now);
    }

    private static void merge(Handle handle, String series, long week, List<List<Point>> byKey, Duration keep) {
        List<String> ids = byKey.stream().map(points -> id(points.get(0).key())).toList();
        Map<String, byte[]> stored = handle.createQuery(
                        "select id, body from series where name = :name and week = :week and id in (<ids>)")
                .bind("name", series)
                .bind("week", week)
                .bindList("ids", ids)
                .map((row, context) -> Map.entry(row.getString(1), row.getBytes(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        long expiresAt = Instant.ofEpochSecond((week + 1) * WEEK).plus(keep).toEpochMilli();
        Bulk.update(handle, """
                insert into series (name, week, id, key_json, expires_at, body) values (?, ?, ?, ?, ?, ?)
                on conflict (name, week, id) do update set body = excluded.body, expires_at =
                  case when excluded.expires_at > series.expires_at then excluded.expires_at else series.expires_at end""", byKey, points -> {
            Key key = points.get(0).key();
            String id = id(key);
            return Bulk.row(
                    series, week, id, StoredJson.write(key), expiresAt, PackedSeries.merge(stored.get(id), points));
        });
    }

    private static boolean scan(Query query, Span span, Consumer<Point> reader) {
        query.setFetchSize(Bulk.ROWS_AT_ONCE)
                .map((row, context) ->
                        PackedSeries.unpack(StoredJson.read(row.getString(1), Key.class), row.getBytes(2)))
                .forEach(points -> points.stream()
                        .filter(point -> span.contains(point.at()))
                        .forEach(reader));
        return true;
    }

    private static long storedWeek(Handle handle, String extreme, String series) {
        return handle.select("select coalesce(" + extreme + "(week), 0) from series where name = ?", series)
                .mapTo(long.class)
                .one();
    }

    private static long firstWeek(Span span) {
        return span.start() == null ? Long.MIN_VALUE : week(span.start());
    }

    private static long lastWeek(Span span) {
        return span.end() == null ? Long.MAX_VALUE : week(span.end());
    }

    private static long week(Instant time) {
        return Math.floorDiv(time.getEpochSecond(), WEEK);
    }

    private static String id(Key key) {
        return Ids.of(StoredJson.write(key));
    }
}
