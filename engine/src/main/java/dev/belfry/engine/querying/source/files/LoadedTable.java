package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One configured table: the view under its name, or why there is none. */
final class LoadedTable {
    static final Pattern FILE_COLUMN = DuckDbStatements.mention("_file");

    private static final Pattern NO_COLUMN = Pattern.compile("Referenced (column|table) \"[^\"]*\" (was )?not found");

    private final String name;
    private final String lastName;
    private final Pattern mention;
    private final StoreNames names;
    private final Loader loader;
    private final boolean alwaysWithFileName;
    private final NestedKeys nestedKeys;
    private final Set<String> declared;
    private boolean viewIsCurrent;
    private volatile @Nullable String problem;

    /** @param init the set-up SQL, whose views may read {@code _file} where a statement does not name it */
    LoadedTable(String name, FileTable config, Surroundings around, String init) {
        this.name = name;
        this.lastName = name.substring(name.lastIndexOf('.') + 1);
        this.mention = DuckDbStatements.mention(lastName);
        this.names = new StoreNames(name);
        this.loader = FileSource.isParquet(config.path())
                ? new ParquetLoader(names, config, around)
                : new TextLoader(names, config, around);
        this.alwaysWithFileName = FILE_COLUMN.matcher(init).find();
        this.declared = config.types().keySet().stream().map(FileColumn::key).collect(Collectors.toSet());
        this.nestedKeys = new NestedKeys(names);
    }

    String name() {
        return name;
    }

    String lastName() {
        return lastName;
    }

    Loader loader() {
        return loader;
    }

    NestedKeys nestedKeys() {
        return nestedKeys;
    }

    boolean isNamedIn(String sql) {
        return mention.matcher(sql).find();
    }

    /** Whether {@code types} names this column. */
    boolean declares(String key) {
        return declared.contains(key);
    }

    boolean isReadable() {
        return problem == null;
    }

    /** The SELECT that stands for it in a statement which needs more than its view has. */
    String select(boolean withFileName, boolean forProducts) {
        return names.select(
                withFileName || alwaysWithFileName,
                forProducts && !loader.columns().isEmpty());
    }

    /** The files that DuckDB is to read where they are, and not from a copy. */
    synchronized List<Path> readInPlace() {
        try {
            return loader instanceof ParquetLoader parquet ? parquet.readInPlace() : List.of();
        } catch (IOException reportedWhenRead) {
            return List.of();
        }
    }

    synchronized void refresh(DuckDBConnection database) throws SQLException {
        try (Connection connection = database.duplicate()) {
            DuckDbStatements duck = new DuckDbStatements(connection);
            try {
                if (loader.load(duck) || !viewIsCurrent) {
                    createView(duck);
                }
                problem = null;
            } catch (IOException | SQLException e) {
                if (e instanceof SQLException failure && DuckDbStatements.isFatal(failure)) {
                    throw failure;
                }
                problem = "table " + name + ": " + (e instanceof FileSystemException ? e.toString() : e.getMessage());
                viewIsCurrent = false;
                duck.run("DROP VIEW IF EXISTS " + quoted(name));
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
        return loader.columns().stream()
                .flatMap(column -> column.typed().explain(failure, sql).stream())
                .findFirst()
                .or(() -> missingField(failure))
                .map(cause -> "table " + name + ": " + cause);
    }

    /** JSON and logfmt leave out a key that has no value, so a field that no row has may be a slip or just rare. */
    private Optional<String> missingField(String failure) {
        boolean keysVary = !loader.columns().isEmpty()
                && loader.columns().stream()
                        .map(StoredColumn::field)
                        .noneMatch(field -> field.isInHeader() || field.holds().isKnown());
        return keysVary && NO_COLUMN.matcher(failure).find()
                ? Optional.of(failure.replaceFirst("(?s)\\s*\nLINE \\d.*", "")
                        + ". If no row has that field yet, name it in the table's `types`")
                : Optional.empty();
    }

    private void createView(DuckDbStatements duck) throws SQLException {
        if (!name.equals(lastName)) {
            duck.createSchema(quoted(name.substring(0, name.lastIndexOf('.'))));
        }
        duck.run("CREATE OR REPLACE VIEW " + quoted(name) + " AS " + select(false, false));
        viewIsCurrent = true;
    }

    private static String quoted(String dottedName) {
        return Stream.of(dottedName.split("\\.", -1))
                .map(DuckDbStatements::name)
                .collect(Collectors.joining("."));
    }
}
