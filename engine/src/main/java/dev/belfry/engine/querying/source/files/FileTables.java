package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.support.Folders;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.yaml.Spelling;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;

/** The file tables of one DuckDB. A table is brought up to date when a statement that may read it is about to run. */
public final class FileTables implements Closeable {
    private static final Pattern NO_TABLE = Pattern.compile("Table with name (.+?) does not exist!");

    private final Path folder;
    private final List<String> names;
    private final String init;
    private final List<LoadedTable> tables = new ArrayList<>();

    /** @param init the set-up SQL, whose views may read tables that a statement does not name */
    public FileTables(Map<String, SourceConfig.FileTable> configs, String init) throws IOException {
        this.folder = Files.createTempDirectory("belfry-duckdb-");
        this.init = init;
        this.names = configs.keySet().stream().sorted().toList();
        folder.toFile().deleteOnExit();
        configs.forEach((name, config) -> tables.add(new LoadedTable(name, config, folder)));
    }

    /** A private temporary folder, which is the only one that DuckDB may read once it is locked. */
    public Path folder() {
        return folder;
    }

    /** Adds what the tables need to whatever the operator has allowed. */
    public void allow(Connection connection) throws SQLException {
        List<String> paths = new ArrayList<>();
        for (LoadedTable table : tables) {
            table.readInPlace().forEach(path -> paths.add(path.toString()));
        }
        DuckDbStatements duck = new DuckDbStatements(connection);
        duck.run("SET allowed_directories = current_setting('allowed_directories') || "
                + DuckDbStatements.list(List.of(folder.toString())));
        duck.run("SET allowed_paths = current_setting('allowed_paths') || " + DuckDbStatements.list(paths));
    }

    /** A table that cannot be read ceases to exist, so it fails only the statements that really read it. */
    public void refresh(DuckDBConnection database, String sql) throws SQLException {
        for (LoadedTable table : readBy(sql)) {
            table.refresh(database);
        }
    }

    /** The failure, with what is wrong in the files if that is its cause. */
    public SQLException explain(SQLException failure, String sql) {
        return readBy(sql).stream()
                .flatMap(table -> table.explain(String.valueOf(failure.getMessage()), sql).stream())
                .findFirst()
                .or(() -> unknownTable(String.valueOf(failure.getMessage())))
                .map(SQLException::new)
                .orElse(failure);
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }

    /** DuckDB has not heard of the tables that are still to be read, and would suggest one of its own. */
    private Optional<String> unknownTable(String failure) {
        Matcher missing = NO_TABLE.matcher(failure);
        return !names.isEmpty() && missing.find()
                ? Optional.of(Spelling.unknown("table", missing.group(1), names))
                : Optional.empty();
    }

    private List<LoadedTable> readBy(String sql) {
        return tables.stream()
                .filter(table -> table.isNamedIn(sql) || table.isNamedIn(init))
                .toList();
    }
}
