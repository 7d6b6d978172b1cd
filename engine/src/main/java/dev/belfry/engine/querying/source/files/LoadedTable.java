package dev.belfry.engine.querying.source.files;

import dev.belfry.rules.config.SourceConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One configured table: which versions of its files are loaded, or why none is. */
final class LoadedTable {
    private final String name;
    private final String lastName;
    private final Pattern mention;
    private final Glob glob;
    private final Loader loader;
    private List<FileVersion> tried = List.of();
    private volatile @Nullable String problem;

    LoadedTable(String name, SourceConfig.FileTable config, Path folder) {
        this.name = name;
        this.lastName = name.substring(name.lastIndexOf('.') + 1);
        this.mention = DuckDbStatements.mention(lastName);
        this.glob = new Glob(config.path());
        this.loader = config.path().toLowerCase(Locale.ROOT).matches(".*\\.(parquet|parq|pq)")
                ? new ParquetLoader(config, folder)
                : new TextLoader(name, config, folder);
    }

    boolean isNamedIn(String sql) {
        return mention.matcher(sql).find();
    }

    /** The files that DuckDB is to read where they are, and not from a copy. */
    synchronized List<Path> readInPlace() {
        try {
            return loader instanceof ParquetLoader parquet ? parquet.readInPlace(glob.files()) : List.of();
        } catch (IOException reportedWhenRead) {
            return List.of();
        }
    }

    synchronized void refresh(DuckDBConnection database) throws SQLException {
        List<FileVersion> files = List.of();
        try {
            files = glob.files();
            if (!files.equals(tried)) {
                tried = files;
                load(database, files);
                problem = null;
            }
        } catch (IOException | SQLException e) {
            // Bad content stays bad until it changes. Anything else, such as a full disk, may pass.
            tried = e instanceof BadFile ? files : List.of();
            problem = "table " + name + ": "
                    + (e instanceof BadFile || e instanceof SQLException ? e.getMessage() : e.toString());
            try (Connection connection = database.duplicate()) {
                new DuckDbStatements(connection).run("DROP VIEW IF EXISTS " + quoted(name));
            }
        }
    }

    /** What the files have to do with this failure, if anything. */
    Optional<String> explain(String failure, String sql) {
        String known = problem;
        if (known != null) {
            return failure.contains("does not exist")
                            && isNamedIn(failure.lines().findFirst().orElse(""))
                    ? Optional.of(known)
                    : Optional.empty();
        }
        return loader.explain(failure, sql).map(cause -> "table " + name + ": " + cause);
    }

    /** In one transaction, so that a statement under way sees the old rows or the new ones. */
    private void load(DuckDBConnection database, List<FileVersion> files) throws IOException, SQLException {
        try (Connection connection = database.duplicate()) {
            DuckDbStatements duck = new DuckDbStatements(connection);
            if (!name.equals(lastName)) {
                duck.createSchema(quoted(name.substring(0, name.lastIndexOf('.'))));
            }
            duck.createSchema(TextLoader.SCHEMA);
            duck.run("BEGIN");
            duck.run("CREATE OR REPLACE VIEW " + quoted(name) + " AS " + loader.load(duck, files));
            duck.run("COMMIT");
        }
    }

    private static String quoted(String dottedName) {
        return Stream.of(dottedName.split("\\.", -1))
                .map(DuckDbStatements::name)
                .collect(Collectors.joining("."));
    }
}
