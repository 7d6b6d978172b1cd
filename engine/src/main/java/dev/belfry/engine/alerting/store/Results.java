package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.engine.support.Words;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Results that are kept to be looked at. No alert depends on them. */
public record Results(StateDatabase database) {
    private static final int LONGEST_LABEL = 200;

    /**
     * @param owner what it is listed under
     * @param label what it is sorted and searched by
     * @param definition of the rule that it is a result of
     * @param troubledAt the time of its latest bad result, in seconds since the epoch; 0 if it has none
     */
    public record Row(
            String id, String owner, String label, @Nullable String definition, long troubledAt, Object body) {}

    /** A row without its body. The label is in lower case. */
    public record Listed(String id, String label, @Nullable String definition, long troubledAt) {
        /** Whether the label may have lost its end. */
        public boolean isShortened() {
            return label.length() >= LONGEST_LABEL;
        }
    }

    public <T> Map<String, T> get(Collection<String> ids, Class<T> type) {
        Map<String, T> found = new HashMap<>();
        database.read(handle -> bodies(handle, ids)).forEach((id, body) -> found.put(id, unpack(body, type)));
        return found;
    }

    /** Adds or replaces. The rows are packed before the transaction starts, so that it holds up nothing for long. */
    public void put(List<Row> rows, Instant now) {
        List<Map.Entry<Row, byte[]>> packed = rows.stream()
                .map(row -> Map.entry(row, pack(row.body())))
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(Row::id)))
                .toList();
        database.change(handle -> Bulk.update(
                handle,
                """
                insert into results (id, owner, label, changed_at, body, definition, troubled_at)
                values (?, ?, ?, ?, ?, ?, ?)
                on conflict (id) do update set owner = excluded.owner, changed_at = excluded.changed_at,
                    body = excluded.body, definition = excluded.definition, troubled_at = excluded.troubled_at""",
                packed,
                row -> Bulk.row(
                        row.getKey().id(),
                        row.getKey().owner(),
                        searchable(row.getKey().label()),
                        now.toEpochMilli(),
                        row.getValue(),
                        row.getKey().definition(),
                        row.getKey().troubledAt())));
    }

    /** An owner's results, in the order of their labels. */
    public List<Listed> list(String owner) {
        return database.read(handle -> handle.select(
                        "select id, label, definition, troubled_at from results where owner = ? order by label, id",
                        owner)
                .map((row, context) -> new Listed(row.getString(1), row.getString(2), row.getString(3), row.getLong(4)))
                .list());
    }

    /** Drops those that have not changed since then, and the stalest beyond so many. */
    public void prune(Instant before, int most) {
        long cut = database.read(handle -> handle.select(
                        "select changed_at + 1 from results order by changed_at desc limit 1 offset ?", most)
                .mapTo(long.class)
                .findOne()
                .orElse(0L));
        Bulk.deleteInSteps(
                database,
                "delete from results where id in (select id from results where changed_at < ? limit ?)",
                Instant.ofEpochMilli(Math.max(cut, before.toEpochMilli())));
    }

    private static Map<String, byte[]> bodies(Handle handle, Collection<String> ids) {
        return ids.isEmpty()
                ? Map.of()
                : handle.createQuery("select id, body from results where id in (<ids>)")
                        .bindList("ids", ids)
                        .map((row, context) -> Map.entry(row.getString(1), row.getBytes(2)))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** PostgreSQL refuses NUL in text, and long text in an index. */
    private static String searchable(String text) {
        return Words.shortened(text, LONGEST_LABEL).replace('\0', ' ').toLowerCase(Locale.ROOT);
    }

    private static byte[] pack(Object body) {
        return Deflated.pack(StoredJson.write(body).getBytes(StandardCharsets.UTF_8));
    }

    private static <T> T unpack(byte[] body, Class<T> type) {
        return StoredJson.read(new String(Deflated.unpack(body), StandardCharsets.UTF_8), type);
    }
}
