package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.listing.S3Buckets;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.support.Folders;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.yaml.Spelling;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The file tables of one DuckDB. A table is brought up to date when a statement that may read it is about to run. */
public final class FileTables implements Closeable {
    private static final Pattern NO_TABLE = Pattern.compile("Table with name (.+?) does not exist!");

    private final Surroundings around;
    private final RowStore store;
    private final List<String> names;
    private final String init;
    private final List<LoadedTable> tables = new ArrayList<>();

    FileTables(
            SourceConfig.DuckDb config,
            FileSource.@Nullable Keeping keeping,
            Horizon horizon,
            InstantSource clock,
            String init)
            throws IOException {
        Path scratch = Files.createTempDirectory("belfry-duckdb-");
        scratch.toFile().deleteOnExit();
        Path kept = keeping == null || keeping.folder() == null ? scratch : keeping.folder();
        this.store = new RowStore(keeping == null ? null : kept);
        this.around = new Surroundings(
                scratch, kept.resolve("copies"), store, keeping != null, new S3Buckets(config.s3()), horizon, clock);
        this.init = init;
        this.names = config.tables().keySet().stream().sorted().toList();
        config.tables().forEach((name, table) -> tables.add(new LoadedTable(name, table, around, init)));
    }

    /** A private temporary folder, which DuckDB may still read once it is locked. */
    public Path folder() {
        return around.scratch();
    }

    /** Opens the database that holds their rows. */
    public void attach(Connection connection) throws IOException, SQLException {
        if (!tables.isEmpty()) {
            store.attach(new DuckDbStatements(connection), Set.copyOf(names));
        }
    }

    /** Adds what the tables need to whatever the operator has allowed. */
    public void allow(Connection connection) throws SQLException {
        List<String> paths = new ArrayList<>();
        for (LoadedTable table : tables) {
            table.readInPlace().forEach(path -> paths.add(path.toString()));
        }
        DuckDbStatements duck = new DuckDbStatements(connection);
        duck.run("SET allowed_directories = current_setting('allowed_directories') || "
                + DuckDbStatements.list(
                        List.of(around.scratch().toString(), around.copies().toString())));
        duck.run("SET allowed_paths = current_setting('allowed_paths') || " + DuckDbStatements.list(paths));
    }

    /** Keeps their rows at hand for one statement, until the thread that asked unlocks it. */
    public Lock use(DuckDBConnection database) throws SQLException {
        return store.use(database);
    }

    /** To be called before DuckDB closes. */
    public void detach(DuckDBConnection database) {
        store.close(database);
    }

    /** A table that cannot be read ceases to exist, so it fails only the statements that really read it. */
    public void refresh(DuckDBConnection database, String sql) throws SQLException {
        for (LoadedTable table : readBy(sql)) {
            table.refresh(database);
        }
    }

    /** The same statement, with dotted names, {@code _file} and products made to work. */
    public String rewrite(DuckDBConnection database, String select) throws SQLException {
        List<LoadedTable> named = tables.stream()
                .filter(table -> table.isNamedIn(select) && table.isReadable())
                .toList();
        if (named.isEmpty() || !StatementRewriter.mayApply(named, select)) {
            return select;
        }
        try (Connection connection = database.duplicate()) {
            StatementRewriter rewriter = new StatementRewriter(new DuckDbStatements(connection), named, select);
            return rewriter.rewritten();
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
        store.release();
        around.buckets().close();
        Folders.delete(around.scratch());
    }

    boolean isWrittenAsLog(String name) {
        return tables.stream()
                .anyMatch(table -> table.name().equals(name) && table.loader().isWrittenAsLog());
    }

    Map<String, String> warnings() {
        Map<String, String> warnings = new TreeMap<>();
        for (LoadedTable table : tables) {
            table.loader()
                    .warnings()
                    .forEach(warning -> warnings.merge(table.name(), warning, (one, more) -> one + ". Also, " + more));
        }
        return warnings;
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
