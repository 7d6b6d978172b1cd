package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The store's list of one table's files. The row with the id 0 has the state of the table itself.
 *
 * @param durable whether the states are written too, for the next start
 */
record StoredFiles(DuckDbStatements duck, StoreNames names, boolean durable) {
    /** Empty unless an earlier run has stored one. */
    Optional<TableState> read() throws IOException, SQLException {
        duck.run("CREATE TABLE IF NOT EXISTS " + names.files() + " (id INT, name VARCHAR, state VARCHAR)");
        List<List<String>> rows = durable
                ? duck.rows("SELECT state FROM " + names.files() + " WHERE state IS NOT NULL ORDER BY id")
                : List.of();
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        List<FollowedFile> files = new ArrayList<>();
        for (List<String> row : rows.subList(1, rows.size())) {
            files.add(StateJson.read(row.get(0), FollowedFile.class));
        }
        return Optional.of(StateJson.read(rows.get(0).get(0), TableState.class).withFiles(files));
    }

    /** Starts the list anew, with these names under the ids from 0. */
    void replace(List<String> fileNames) throws SQLException {
        duck.run("""
                CREATE OR REPLACE TABLE %s AS SELECT (generate_subscripts(names, 1) - 1)::INT AS id, unnest(names) AS name,
                    NULL::VARCHAR AS state FROM (SELECT %s::VARCHAR[] AS names)""".formatted(names.files(), DuckDbStatements.list(fileNames)));
    }

    /** Writes what differs. A row is updated in place, because DuckDB is slow to give back the space of deleted ones. */
    void write(List<FollowedFile> before, TableState after) throws IOException, SQLException {
        Map<Integer, FollowedFile> gone = new HashMap<>();
        before.forEach(file -> gone.put(file.id(), file));
        List<String> added = new ArrayList<>();
        List<String> changed = new ArrayList<>();
        for (FollowedFile file : after.files()) {
            FollowedFile old = gone.remove(file.id());
            if (!file.equals(old)) {
                (old == null ? added : changed).add(row(file.id(), file.name(), file));
            }
        }
        if (durable) {
            changed.add(row(0, "", after.withFiles(List.of())));
            duck.run("UPDATE %s f SET state = v.state FROM (VALUES %s) v(id, name, state) WHERE f.id = v.id"
                    .formatted(names.files(), String.join(", ", changed)));
        }
        if (!gone.isEmpty()) {
            duck.run("DELETE FROM " + names.files() + " WHERE id IN (SELECT unnest(" + gone.keySet() + "))");
        }
        if (!added.isEmpty()) {
            duck.run("INSERT INTO " + names.files() + " VALUES " + String.join(", ", added));
        }
    }

    private String row(int id, String name, Object state) throws IOException {
        return "(" + id + ", " + DuckDbStatements.text(name) + ", "
                + (durable ? DuckDbStatements.text(StateJson.write(state)) : "NULL") + ")";
    }
}
