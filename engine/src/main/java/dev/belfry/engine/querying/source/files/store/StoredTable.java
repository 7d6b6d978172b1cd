package dev.belfry.engine.querying.source.files.store;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.follow.Follower;
import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** What the store holds for one text table: its rows, the views that give them their types, and its list of files. */
public final class StoredTable {
    /** The column of the views that has the id of each row's file. */
    private static final String FILE_ID = "belfry_file";

    /** A class of its own, so that a command does not load it. */
    private static final class Json {
        static final ObjectMapper MAPPER = JsonMapper.builder()
                .addModule(new JavaTimeModule())
                .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
                .build();
    }

    private final RowStore store;
    private final FileTable config;
    private final String rows;
    private final String view;
    private final String productView;

    /** Each file's {@code id}, {@code name} and {@code state}. The row with the id 0 has the state of the table. */
    private final String files;

    private final Map<String, String> jsonPaths = new ConcurrentHashMap<>();
    private volatile TableState state;
    private boolean opened;
    private String views = "";

    public StoredTable(RowStore store, String table, FileTable config) {
        this.store = store;
        this.config = config;
        this.rows = RowStore.name("rows", table);
        this.view = RowStore.name("view", table);
        this.productView = RowStore.name("product view", table);
        this.files = RowStore.name("files", table);
        this.state = TableState.empty(config);
    }

    public TableState state() {
        return state;
    }

    /** Takes up the state of an earlier run, if its rows were read with today's settings. */
    public void open(DuckDbStatements duck) throws IOException, SQLException {
        if (opened) {
            return;
        }
        state = store.write(duck, () -> {
            duck.run("CREATE TABLE IF NOT EXISTS " + files + " (id INT, name VARCHAR, state VARCHAR)");
            return read(duck)
                    .filter(found -> found.reading().equals(state.reading()))
                    .orElse(state);
        });
        opened = true;
    }

    public boolean isTypedFor(ZoneId zone) {
        return state.typing().equals(TableState.typing(config, zone));
    }

    /**
     * Makes the rows those of the files that were found, in one transaction with the position in each.
     *
     * @param zone of syslog times without an offset
     * @return whether the columns may have changed
     */
    public boolean update(
            DuckDbStatements duck, Follower.Look look, TableUpdate.Reader reader, ZoneId zone, Path scratch)
            throws IOException, SQLException {
        TableUpdate load = new TableUpdate(duck, config, rows, state, look);
        state = store.write(duck, () -> {
            TableState next = load.run(reader, zone, scratch);
            writeFiles(duck, next);
            if (!views(next).equals(views)) {
                duck.run(views(next));
            }
            return next;
        });
        store.added(load.rowsAdded());
        String before = views;
        views = views(state);
        return !views.equals(before);
    }

    /** The SELECT that monitors read. */
    public String select(boolean withFileName, boolean forProducts) {
        String from = forProducts ? productView : view;
        return withFileName
                ? "SELECT r.* EXCLUDE (%1$s), f.name AS _file FROM %2$s r LEFT JOIN %3$s f ON f.id = r.%1$s"
                        .formatted(FILE_ID, from, files)
                : "SELECT * EXCLUDE (" + FILE_ID + ") FROM " + from;
    }

    /**
     * How a dotted name is spelled within a column's JSON objects, whose keys have a letter case and may hold dots.
     *
     * @param key in lower case, starting with that of the column
     * @return empty if no row has it
     */
    public Optional<String> jsonPath(DuckDbStatements duck, FileColumn column, String key) throws SQLException {
        String path = key.substring(column.key().length());
        String name = column.key() + "\n" + path;
        if (!jsonPaths.containsKey(name)) {
            // Taking a document apart is slow, so it is done only for those that have the word.
            String sql = """
                    SELECT fullkey
                    FROM (SELECT TRY_CAST(%1$s AS JSON) AS document FROM %2$s WHERE contains(lower(%1$s), %3$s)), json_tree(document)
                    WHERE lower(replace(fullkey, '"', '')) = %4$s LIMIT 1""".formatted(
                            StoredColumn.cell(column),
                            rows,
                            DuckDbStatements.text(path.substring(path.lastIndexOf('.') + 1) + '"'),
                            DuckDbStatements.text("$" + path));
            duck.rows(sql).forEach(row -> jsonPaths.put(name, row.get(0)));
        }
        return Optional.ofNullable(jsonPaths.get(name));
    }

    private Optional<TableState> read(DuckDbStatements duck) throws IOException, SQLException {
        List<List<String>> states = duck.rows("SELECT state FROM " + files + " ORDER BY id");
        if (states.isEmpty()) {
            return Optional.empty();
        }
        List<FollowedFile> followed = new ArrayList<>();
        for (List<String> row : states.subList(1, states.size())) {
            followed.add(Json.MAPPER.readValue(row.get(0), FollowedFile.class));
        }
        return Optional.of(
                Json.MAPPER.readValue(states.get(0).get(0), TableState.class).withFiles(followed));
    }

    /** Writes what differs. A row is updated in place, because DuckDB is slow to give back the space of deleted ones. */
    private void writeFiles(DuckDbStatements duck, TableState next) throws IOException, SQLException {
        Map<Integer, FollowedFile> gone = new HashMap<>();
        state.files().forEach(file -> gone.put(file.id(), file));
        StringJoiner added = new StringJoiner(", ");
        StringJoiner changed = new StringJoiner(", ");
        if (state.batch() == 0) {
            duck.run("DELETE FROM " + files);
        }
        (state.batch() == 0 ? added : changed).add(row(0, "", next.withFiles(List.of())));
        for (FollowedFile file : next.files()) {
            FollowedFile old = gone.remove(file.id());
            if (!file.equals(old)) {
                (old == null ? added : changed).add(row(file.id(), file.name(), file));
            }
        }
        if (changed.length() > 0 && store.isOnDisk()) {
            duck.run("UPDATE %s f SET state = v.state FROM (VALUES %s) v(id, name, state) WHERE f.id = v.id"
                    .formatted(files, changed));
        }
        if (!gone.isEmpty()) {
            duck.run("DELETE FROM " + files + " WHERE id IN (SELECT unnest(" + gone.keySet() + "))");
        }
        if (added.length() > 0) {
            duck.run("INSERT INTO " + files + " VALUES " + added);
        }
    }

    private String row(int id, String name, Object value) throws IOException {
        String json = store.isOnDisk() ? Json.MAPPER.writeValueAsString(value) : "";
        return "(" + id + ", " + DuckDbStatements.text(name) + ", " + DuckDbStatements.text(json) + ")";
    }

    private String views(TableState of) {
        return view(view, of, StoredColumn::shown) + view(productView, of, StoredColumn::shownInProducts);
    }

    private String view(String name, TableState of, Function<StoredColumn, String> shown) {
        StringJoiner columns = new StringJoiner(", ");
        of.columns()
                .forEach(column -> columns.add(shown.apply(column) + " AS "
                        + DuckDbStatements.name(column.field().name())));
        columns.add("file AS " + FILE_ID);
        return "CREATE OR REPLACE VIEW " + name + " AS SELECT " + columns + " FROM " + rows + ";";
    }
}
