package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.model.TableGlobs;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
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
