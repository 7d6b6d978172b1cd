package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The database that holds the rows of a source's text files. A command has it in memory, and the daemon on disk. */
final class RowStore {
    private static final Logger LOG = LoggerFactory.getLogger(RowStore.class);
    private static final Pattern DAMAGED =
            Pattern.compile("(?i)corrupt|not a valid DuckDB|Serialization Error|replaying WAL");

    /** DuckDB's lock keeps out other processes only, and after a change of configuration the last store may still be closing. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final @Nullable Path file;
    private boolean held;

    RowStore(@Nullable Path folder) {
        this.file = folder == null ? null : folder.resolve("rows.duckdb");
    }

    synchronized void attach(DuckDbStatements duck, Set<String> tables) throws IOException, SQLException {
        if (file == null) {
            duck.run("ATTACH ':memory:' AS " + StoreNames.CATALOG);
            return;
        }
        held = OPEN.add(file);
        if (!held) {
            throw new SQLException(file + " is still being closed");
        }
        Files.createDirectories(file.resolveSibling(""));
        String attach = "ATTACH " + DuckDbStatements.text(file.toString()) + " AS " + StoreNames.CATALOG;
        try {
            duck.run(attach);
        } catch (SQLException e) {
            if (!DAMAGED.matcher(String.valueOf(e.getMessage())).find()) {
                throw e;
            }
            LOG.warn("{} is damaged, so it is set aside and the files are read again: {}", file, e.getMessage());
            Files.move(file, Path.of(file + ".damaged"), StandardCopyOption.REPLACE_EXISTING);
            Files.deleteIfExists(Path.of(file + ".wal"));
            duck.run(attach);
        }
        dropOthersThan(duck, tables);
    }

    /** To be called once DuckDB has closed. */
    synchronized void release() {
        if (held) {
            OPEN.remove(file);
            held = false;
        }
    }

    private static void dropOthersThan(DuckDbStatements duck, Set<String> tables) throws SQLException {
        String sql = "SELECT table_name, table_type FROM information_schema.tables WHERE table_catalog = ";
        for (List<String> stored : duck.rows(sql + DuckDbStatements.text(StoreNames.CATALOG))) {
            String name = stored.get(0);
            if (!tables.contains(name.substring(name.indexOf(" of ") + " of ".length()))) {
                duck.run((stored.get(1).equals("VIEW") ? "DROP VIEW " : "DROP TABLE ") + StoreNames.CATALOG + "."
                        + DuckDbStatements.name(name));
            }
        }
    }
}
