package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.CELL;
import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.SourceChoice;
import dev.belfry.rules.read.which.SqlText;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Spelling;
import dev.belfry.rules.yaml.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's {@code for_each}.
 *
 * @param key the columns that identify an instance; empty for the first
 */
public record ForEach(Family.RowSource rows, List<String> key) {

    private static final int MAX_KEY_LENGTH = 500;

    private static final Type<Map<String, @Nullable String>> ROW = CELL.byName()
            .where(cells -> !cells.isEmpty(), "a row needs at least one column")
            .map(ForEach::row);

    public static final Shape SHAPE = new Shape();
    private static final Field<Node.Scalar> QUERY =
            SHAPE.optional("query", RAW, "a statement whose columns are the variables");
    private static final Field<List<Map<String, @Nullable String>>> ROWS = SHAPE.optional(
            "rows",
            ROW.list().where(rows -> !rows.isEmpty() && rows.size() <= Family.MAX_ROWS, "list from 1 to 100,000 rows"),
            "the variables of each instance, in place of query");
    private static final Field<String> SOURCE =
            SHAPE.optional("source", TEXT, "where the query runs; default the monitor's own source");
    private static final Field<List<String>> KEY =
            SHAPE.optional("key", TEXT.list(), "the columns that identify an instance; default the first");

    /** @param own the monitor's source; null if that is a variable */
    public static ForEach read(Fields fields, @Nullable SourceConfig own, Config config, Scope scope) {
        List<String> key = fields.or(KEY, List.of());
        if (fields.oneOf(QUERY, ROWS).equals(ROWS)) {
            fields.oneOf(ROWS, SOURCE);
            return new ForEach(new Family.Listed(fields.need(ROWS)), key);
        }
        if (own == null) {
            fields.need(SOURCE);
        }
        SourceConfig source =
                ReadContext.need(fields.has(SOURCE) ? fields.attempt(SOURCE, name -> single(name, config)) : own);
        return new ForEach(
                new Family.Queried(
                        source.name(),
                        ReadContext.need(
                                new SqlText(source.syntax(), scope, fields.context()).lookup(fields.need(QUERY)))),
                key);
    }

    /**
     * @param first the first row, whose first column is the default key
     * @throws IllegalArgumentException if the row lacks a column of the key
     */
    public Key keyOf(Map<String, @Nullable String> row, Map<String, @Nullable String> first) {
        Map<String, @Nullable String> parts = new LinkedHashMap<>();
        // Snowflake answers in capitals. The same rule must give the same key on every database.
        for (String name : key.isEmpty()
                ? first.keySet().stream().limit(1).map(ForEach::plain).toList()
                : key) {
            String column = row.keySet().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(
                            () -> new IllegalArgumentException(Spelling.unknown("key column", name, row.keySet())));
            String value = row.get(column);
            if (value != null && value.length() > MAX_KEY_LENGTH) {
                throw new IllegalArgumentException(
                        "the key column " + name + " holds more than 500 characters; shorten it");
            }
            parts.put(name, value);
        }
        return Key.of(parts);
    }

    private static String plain(String column) {
        return column.equals(column.toUpperCase(Locale.ROOT)) ? column.toLowerCase(Locale.ROOT) : column;
    }

    private static SourceConfig single(String name, Config config) {
        List<SourceConfig> matching = SourceChoice.matching(name, config);
        if (matching.size() > 1) {
            throw new IllegalArgumentException("the rows come from one source; name it");
        }
        return matching.get(0);
    }

    private static Map<String, @Nullable String> row(Map<String, Optional<String>> cells) {
        Map<String, @Nullable String> row = new LinkedHashMap<>();
        cells.forEach((name, value) -> row.put(name, value.orElse(null)));
        return Collections.unmodifiableMap(row);
    }
}
