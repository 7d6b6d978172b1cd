package dev.belfry.engine.alerting.store.database;

import dev.belfry.rules.config.Config;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Copies all of a SQLite state into an empty PostgreSQL state, in one transaction. The original stays as it is. */
public final class Move {
    private static final int ROWS_AT_ONCE = 1000;

    /** How many rows of one table were copied. */
    public record Copied(String table, long rows) {}

    private final Handle from;
    private final Handle to;

    private Move(Handle from, Handle to) {
        this.from = from;
        this.to = to;
    }

    /** Refused while a daemon runs on the folder, as the copy would miss what it does next. */
    public static List<Copied> copy(Path folder, Config.StateServer server) {
        LockedFolder.existingDatabaseIn(folder);
        try (StateDatabase source = SqliteState.open(folder);
                StateDatabase target = PostgresState.open(server)) {
            return source.read(from -> target.write(to -> new Move(from, to).copyAll()));
        }
    }

    private List<Copied> copyAll() {
        // In the order of their creation, so that a row comes after those it refers to.
        List<String> tables = from.select(
                        "select name from sqlite_schema where type = 'table' and name not like 'sqlite%' and name <> ?"
                                + " order by rowid",
                        Migrations.HISTORY)
                .mapTo(String.class)
                .list();
        String all = String.join(", ", tables);
        to.execute("lock table " + all);
        requireUnused();
        // Migrations put first rows into some tables.
        to.execute("truncate " + all);
        List<Copied> copied = tables.stream().map(this::copyTable).toList();
        continueSequences();
        return copied;
    }

    /** Every daemon stores its destinations as it starts. */
    private void requireUnused() {
        String used = "select exists (select 1 from routes) or exists (select 1 from outbox)";
        if (to.select(used).mapTo(boolean.class).one()) {
            throw new StoreException(
                    "the PostgreSQL state is not empty; move into a new database before any daemon starts on it");
        }
    }

    private Copied copyTable(String table) {
        try (Statement target = to.getConnection().createStatement();
                ResultSet shape = target.executeQuery("select * from " + table + " limit 0");
                Statement source = from.getConnection().createStatement();
                ResultSet rows = source.executeQuery("select * from " + table)) {
            return new Copied(table, insert(table, rows, shape.getMetaData()));
        } catch (SQLException e) {
            throw new StoreException("cannot move the table " + table, e);
        }
    }

    private long insert(String table, ResultSet rows, ResultSetMetaData columns) throws SQLException {
        String marks = String.join(", ", Collections.nCopies(columns.getColumnCount(), "?"));
        try (PreparedStatement insert =
                to.getConnection().prepareStatement("insert into " + table + " values (" + marks + ")")) {
            long count = 0;
            while (rows.next()) {
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    insert.setObject(i, rows.getObject(columns.getColumnName(i)), columns.getColumnType(i));
                }
                insert.addBatch();
                if (++count % ROWS_AT_ONCE == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
            return count;
        }
    }

    private void continueSequences() {
        from.select("select name, seq from sqlite_sequence where seq > 0")
                .map((row, context) -> Map.entry(row.getString(1), row.getLong(2)))
                .forEach(last -> to.execute("""
                        select setval(pg_get_serial_sequence(table_name, column_name), ?)
                        from information_schema.columns
                        where table_schema = current_schema() and table_name = ? and is_identity = 'YES'""", last.getValue(), last.getKey()));
    }
}
