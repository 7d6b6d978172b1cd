package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.CatalogColumn;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.Unmatched;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables for which {@code which.tables} makes an instance. */
public final class TableRows {
    private TableRows() {}

    /**
     * A word of the monitor's SQL counts as a column if any of the tables has a column of that name.
     *
     * @throws SourceException if the catalog fails, or no table fits
     */
    public static List<Map<String, @Nullable String>> read(Family.Tables wanted, Catalog catalog, Syntax syntax) {
        List<CatalogTable> tables = catalog.tables(wanted.globs()).stream()
                .filter(CatalogTable::readable)
                .toList();
        String own = catalog.namespace().database();
        for (TableId glob : wanted.globs().included()) {
            if (tables.stream().noneMatch(table -> TableGlobs.matches(glob, table.id(), own))) {
                throw new SourceException(SourceException.Kind.STATEMENT, Unmatched.cause(glob, catalog));
            }
        }
        Map<TableId, List<CatalogColumn>> columns = wanted.names().isEmpty() ? Map.of() : catalog.columns(tables);
        List<String> required = wanted.names().stream()
                .filter(name -> columns.values().stream().anyMatch(some -> has(some, name, syntax)))
                .toList();
        List<TableId> fitting = tables.stream()
                .map(CatalogTable::id)
                .filter(id ->
                        required.stream().allMatch(name -> has(columns.getOrDefault(id, List.of()), name, syntax)))
                .sorted()
                .toList();
        if (fitting.isEmpty()) {
            throw new SourceException(
                    SourceException.Kind.STATEMENT, "no table has all of the columns " + String.join(", ", required));
        }
        return fitting.stream()
                .map(id -> Collections.<String, @Nullable String>singletonMap(TableId.KEY, id.toString()))
                .toList();
    }

    /** A database that folds plain names tells quoted ones apart by their case. */
    private static boolean has(List<CatalogColumn> columns, String name, Syntax syntax) {
        boolean exact = syntax == Syntax.POSTGRES || syntax == Syntax.SNOWFLAKE;
        return columns.stream()
                .anyMatch(column ->
                        exact ? column.name().equals(name) : column.name().equalsIgnoreCase(name));
    }
}
