package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Lists;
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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
        String schemas = literals(source, wanted.stream().map(TableId::schema));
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

    /**
     * Sends one statement for some tables. If the database refuses it, each half is tried, so that one table spoils no
     * other.
     */
    static <T> void readSeparatingRefused(List<T> tables, Consumer<List<T>> read, Consumer<T> refused) {
        try {
            read.accept(tables);
        } catch (SourceException e) {
            requireRefusal(e);
            if (tables.size() == 1) {
                refused.accept(tables.get(0));
            } else {
                Lists.halves(tables).forEach(half -> readSeparatingRefused(half, read, refused));
            }
        }
    }

    /** Throws any failure but the database's refusal of one statement. */
    static void requireRefusal(SourceException failure) {
        if (failure.kind() != SourceException.Kind.STATEMENT) {
            throw failure;
        }
    }

    /** The distinct texts as a list of SQL strings. */
    static String literals(Source source, Stream<? extends @Nullable String> texts) {
        return texts.distinct().map(source.dialect()::literal).collect(Collectors.joining(", "));
    }

    static String text(ResultRow row, int column) {
        return Objects.requireNonNullElse(row.text(column), "");
    }

    /** 0 for NULL. */
    static long count(ResultRow row, int column) {
        return Objects.requireNonNullElse(number(row, column), 0L);
    }

    static @Nullable Long number(ResultRow row, int column) {
        Object value = row.value(column);
        if (value == null) {
            return null;
        }
        return (value instanceof Number number ? number : new BigDecimal(value.toString())).longValue();
    }
}
