package dev.belfry.engine.querying.source.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Snowflake's SHOW commands, each of which gives at most 10,000 rows. Every id has all three names. */
record SnowflakeShow(Source source) {
    private static final int PAGE = 10_000;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** @param rows null for a view or an external table */
    record Listed(TableId id, String created, @Nullable Long rows) {
        String identity() {
            return id + " " + created;
        }
    }

    List<String> databases() {
        return CatalogSql.list(source, "SHOW TERSE DATABASES", row -> cell(row, "name"));
    }

    /** One statement serves most databases. Pages can only follow one another within a schema. */
    List<Listed> objects(String database, Predicate<String> inSchema) {
        String named = "DATABASE " + Syntax.SNOWFLAKE.quote(database);
        List<Listed> all = page(named, "");
        if (all.size() >= PAGE) {
            all = new ArrayList<>();
            for (String schema : CatalogSql.list(source, "SHOW TERSE SCHEMAS IN " + named, row -> cell(row, "name"))) {
                if (inSchema.test(schema)) {
                    all.addAll(pages("SCHEMA " + TableId.of(database, schema).spelled(Syntax.SNOWFLAKE::quote)));
                }
            }
        }
        return all.stream()
                .distinct()
                .filter(table -> !"INFORMATION_SCHEMA".equals(table.id().schema()))
                .toList();
    }

    /** A schema with too many columns for one statement is asked table by table. */
    Map<TableId, List<CatalogColumn>> columns(TableId schema, List<TableId> tables) {
        Map<TableId, List<CatalogColumn>> columns =
                tables.size() == 1 ? Map.of() : columnsIn("SCHEMA " + schema.spelled(Syntax.SNOWFLAKE::quote));
        Map<TableId, List<CatalogColumn>> wanted = new HashMap<>(columns);
        if (columns.isEmpty() || columns.values().stream().mapToInt(List::size).sum() == PAGE) {
            wanted.clear();
            tables.forEach(table -> wanted.putAll(columnsIn(table.spelled(Syntax.SNOWFLAKE::quote))));
        }
        wanted.keySet().retainAll(Set.copyOf(tables));
        return wanted;
    }

    private List<Listed> pages(String scope) {
        List<Listed> last = page(scope, "");
        List<Listed> all = new ArrayList<>(last);
        while (last.size() >= PAGE && all.size() <= Catalog.MAX_TABLES) {
            last = page(
                    scope,
                    " FROM "
                            + Syntax.SNOWFLAKE.literal(
                                    last.get(last.size() - 1).id().name()));
            all.addAll(last);
        }
        return all;
    }

    private List<Listed> page(String scope, String from) {
        return CatalogSql.list(source, "SHOW OBJECTS IN " + scope + " LIMIT " + PAGE + from, row -> {
            String rows = cell(row, "rows");
            return new Listed(
                    new TableId(cell(row, "database_name"), cell(row, "schema_name"), cell(row, "name")),
                    cell(row, "created_on"),
                    rows.isEmpty() || cell(row, "kind").equals("VIEW") ? null : Long.valueOf(rows));
        });
    }

    /** Empty if Snowflake refuses, as it does for a table that has just gone or a result that is too long. */
    private Map<TableId, List<CatalogColumn>> columnsIn(String scope) {
        Map<TableId, List<CatalogColumn>> columns = new HashMap<>();
        try {
            source.query(
                    "SHOW COLUMNS IN " + scope,
                    Catalog.MAX_COLUMNS,
                    row -> columns.computeIfAbsent(
                                    new TableId(
                                            cell(row, "database_name"),
                                            cell(row, "schema_name"),
                                            cell(row, "table_name")),
                                    id -> new ArrayList<>())
                            .add(new CatalogColumn(cell(row, "column_name"), type(cell(row, "data_type")))));
            return columns;
        } catch (SourceException e) {
            CatalogSql.requireRefusal(e);
            return Map.of();
        }
    }

    /** From the JSON in which SHOW COLUMNS gives a type, to its name in SQL. */
    private static String type(String json) {
        try {
            JsonNode type = JSON.readTree(json);
            return switch (type.path("type").asText()) {
                case "FIXED" ->
                    "NUMBER(" + type.path("precision").asInt() + ","
                            + type.path("scale").asInt() + ")";
                case "TEXT" -> "VARCHAR(" + type.path("length").asInt() + ")";
                case "REAL" -> "FLOAT";
                default -> type.path("type").asText();
            };
        } catch (JsonProcessingException e) {
            return json;
        }
    }

    /** Releases add columns to SHOW's results, so they are found by name. */
    private static String cell(ResultRow row, String name) {
        for (int i = 0; i < row.columns().size(); i++) {
            if (row.columns().get(i).name().equalsIgnoreCase(name)) {
                return CatalogSql.text(row, i);
            }
        }
        throw new SourceException(SourceException.Kind.STATEMENT, "Snowflake's SHOW gave no column " + name);
    }
}
