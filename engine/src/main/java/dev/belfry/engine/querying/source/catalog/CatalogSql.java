package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the catalogs' statements have in common. */
final class CatalogSql {
    private CatalogSql() {}

    static <T> List<T> list(Source source, String sql, Function<ResultRow, T> read) {
        List<T> all = new ArrayList<>();
        source.query(sql, Catalog.MAX_TABLES, row -> all.add(read.apply(row)));
        return all;
    }

    /** Reads a statement that gives the database and the schema. */
    static Namespace namespace(Source source, String sql) {
        return list(source, sql, row -> new Namespace(row.text(0), row.text(1))).get(0);
    }

    /** @param sql takes a list of schemas, and gives the database, schema, table, column and type, in column order */
    static Map<TableId, List<CatalogColumn>> columns(Source source, String sql, List<CatalogTable> tables) {
        Set<TableId> wanted = tables.stream().map(CatalogTable::id).collect(Collectors.toSet());
        String schemas = wanted.stream()
                .map(table -> source.dialect().literal(table.schema()))
                .distinct()
                .collect(Collectors.joining(", "));
        Map<TableId, List<CatalogColumn>> columns = new HashMap<>();
        if (!wanted.isEmpty()) {
            source.query(sql.formatted(schemas), Catalog.MAX_COLUMNS, row -> {
                TableId id = new TableId(row.text(0), text(row, 1), text(row, 2));
                if (wanted.contains(id)) {
                    columns.computeIfAbsent(id, unused -> new ArrayList<>())
                            .add(new CatalogColumn(text(row, 3), text(row, 4)));
                }
            });
        }
        return columns;
    }

    /** A condition that holds for every schema that the globs reach, and perhaps for others. */
    static String schemaFilter(Source source, String schema, TableGlobs globs) {
        return globs.included().stream()
                .map(glob -> Objects.requireNonNullElse(glob.schema(), "*"))
                // Databases differ on the case of letters outside ASCII, and on what escapes a LIKE.
                .map(glob -> glob.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "%"))
                .distinct()
                .map(like -> "LOWER(" + schema + ") LIKE " + source.dialect().literal(like))
                .collect(Collectors.joining(" OR ", "(", ")"));
    }

    static String text(ResultRow row, int column) {
        return Objects.requireNonNullElse(row.text(column), "");
    }

    static @Nullable Long number(ResultRow row, int column) {
        Object value = row.value(column);
        if (value == null) {
            return null;
        }
        return (value instanceof Number number ? number : new BigDecimal(value.toString())).longValue();
    }
}
