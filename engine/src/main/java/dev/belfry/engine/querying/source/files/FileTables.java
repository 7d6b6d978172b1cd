package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.store.RowStore;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.support.Folders;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.yaml.Spelling;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;

/** The file tables of one DuckDB. A table is brought up to date when a statement that may read it is about to run. */
public final class FileTables implements Closeable {
    private static final Pattern NO_TABLE = Pattern.compile("Table with name (.+?) does not exist!");

    private final LoadContext context;
    private final Map<String, LoadedTable> tables = new TreeMap<>();

    FileTables(Map<String, FileTable> configured, LoadContext context) {
        this.context = context;
        configured.forEach((name, table) -> tables.put(
                name,
                FileSource.isParquet(table.path())
                        ? new ParquetTable(name, table, context)
                        : new TextTable(name, table, context)));
    }

    /** A private temporary folder, which DuckDB may still read once it is locked. */
    public Path folder() {
        return context.scratch();
    }

    /** The database that holds their rows. */
    public RowStore store() {
        return context.store();
    }

    /** Adds what the tables need to whatever the operator has allowed. */
    public void allow(Connection connection) throws SQLException {
        List<String> paths = tables.values().stream()
                .flatMap(table -> table.readInPlace().stream())
                .map(Path::toString)
                .toList();
        DuckDbStatements duck = new DuckDbStatements(connection);
        duck.run("SET allowed_directories = current_setting('allowed_directories') || "
                + DuckDbStatements.list(
                        List.of(context.scratch().toString(), context.copies().toString())));
        duck.run("SET allowed_paths = current_setting('allowed_paths') || " + DuckDbStatements.list(paths));
    }

    /** A table that cannot be read ceases to exist, so it fails only the statements that really read it. */
    public void refresh(DuckDBConnection database, String sql) throws SQLException {
        for (LoadedTable table : readBy(sql)) {
            try (Connection connection = database.duplicate()) {
                table.refresh(new DuckDbStatements(connection));
            }
        }
    }

    /** The same statement, with dotted names, {@code _file} and products made to work. */
    public String rewrite(DuckDBConnection database, String select) throws SQLException {
        List<LoadedTable> named = tables.values().stream()
                .filter(table -> table.isNamedIn(select) && table.isReadable())
                .toList();
        if (named.isEmpty() || !StatementRewriter.mayApply(named, select)) {
            return select;
        }
        try (Connection connection = database.duplicate()) {
            return new StatementRewriter(new DuckDbStatements(connection), named, select).rewritten();
        }
    }

    /** The failure, with what is wrong in the files if that is its cause. */
    public SQLException explain(SQLException failure, String sql) {
        String message = String.valueOf(failure.getMessage());
        return readBy(sql).stream()
                .flatMap(table -> table.explain(message, sql).stream())
                .findFirst()
                .or(() -> unknownTable(message))
                .map(SQLException::new)
                .orElse(failure);
    }

    @Override
    public void close() throws IOException {
        context.store().close();
        context.buckets().close();
        Folders.delete(context.scratch());
    }

    boolean isWrittenAsLog(String name) {
        return tables.get(name) instanceof TextTable text && text.isWrittenAsLog();
    }

    Map<String, String> warnings() {
        Map<String, String> warnings = new TreeMap<>();
        tables.forEach((name, table) -> {
            if (table instanceof TextTable text) {
                text.warnings().forEach(one -> warnings.merge(name, one, (first, more) -> first + ". Also, " + more));
            }
        });
        return warnings;
    }

    /** DuckDB has not heard of the tables that are still to be read, and would suggest one of its own. */
    private Optional<String> unknownTable(String failure) {
        Matcher missing = NO_TABLE.matcher(failure);
        return !tables.isEmpty() && missing.find()
                ? Optional.of(Spelling.unknown("table", missing.group(1), List.copyOf(tables.keySet())))
                : Optional.empty();
    }

    private List<LoadedTable> readBy(String sql) {
        return tables.values().stream()
                .filter(table -> table.isNamedIn(sql) || table.isNamedIn(context.init()))
                .toList();
    }
}
