package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One configured table: the view under its name, or why there is none. */
abstract sealed class LoadedTable permits ParquetTable, TextTable {
    static final Pattern FILE_COLUMN = DuckDbStatements.mention("_file");

    private static final Pattern NO_COLUMN = Pattern.compile("Referenced (column|table) \"[^\"]*\" (was )?not found");

    final String name;
    final String lastName;
    final FileTable config;
    final LoadContext context;

    private final Pattern mention;
    private boolean viewIsCurrent;
    private volatile @Nullable String problem;

    LoadedTable(String name, FileTable config, LoadContext context) {
        this.name = name;
        this.lastName = name.substring(name.lastIndexOf('.') + 1);
        this.config = config;
        this.context = context;
        this.mention = DuckDbStatements.mention(lastName);
    }

    /**
     * Brings the rows up to date in one transaction, so that a statement under way sees the old ones or the new ones.
     *
     * @return whether the columns may have changed
     */
    abstract boolean load(DuckDbStatements duck) throws IOException, SQLException;

    abstract String selectRows(boolean withFileName, boolean forProducts);

    /** Empty where DuckDB reads the files itself. */
    List<StoredColumn> columns() {
        return List.of();
    }

    /** The files that DuckDB is to read where they are, and not from a copy. */
    List<Path> readInPlace() {
        return List.of();
    }

    /** The SELECT of its view, or the one that stands in for the view in a statement that needs more. */
    String select(boolean withFileName, boolean forProducts) {
        return selectRows(withFileName || FILE_COLUMN.matcher(context.init()).find(), forProducts);
    }

    boolean isNamedIn(String sql) {
        return mention.matcher(sql).find();
    }

    boolean isReadable() {
        return problem == null;
    }

    synchronized void refresh(DuckDbStatements duck) throws SQLException {
        try {
            if (load(duck) || !viewIsCurrent) {
                if (!name.equals(lastName)) {
                    duck.createSchema(quoted(name.substring(0, name.lastIndexOf('.'))));
                }
                duck.run("CREATE OR REPLACE VIEW " + quoted(name) + " AS " + select(false, false));
                viewIsCurrent = true;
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

    /** What the files have to do with this failure, if anything. */
    Optional<String> explain(String failure, String sql) {
        String known = problem;
        if (known != null) {
            return failure.contains("does not exist")
                            && isNamedIn(failure.lines().findFirst().orElse(""))
                    ? Optional.of(known)
                    : Optional.empty();
        }
        return columns().stream()
                .flatMap(column -> column.explain(failure, sql).stream())
                .findFirst()
                .or(() -> missingField(failure))
                .map(cause -> "table " + name + ": " + cause);
    }

    /** JSON and logfmt leave out a key that has no value, so a field that no row has may be mistyped or just rare. */
    private Optional<String> missingField(String failure) {
        boolean keysVary = !columns().isEmpty()
                && columns().stream().noneMatch(column -> column.field().isInEveryRow());
        return keysVary && NO_COLUMN.matcher(failure).find()
                ? Optional.of(failure.replaceFirst("(?s)\\s*\nLINE \\d.*", "")
                        + ". If no row has that field yet, name it in the table's `types`")
                : Optional.empty();
    }

    private static String quoted(String dottedName) {
        return Stream.of(dottedName.split("\\.", -1))
                .map(DuckDbStatements::name)
                .collect(Collectors.joining("."));
    }
}
