package dev.belfry.engine.querying.source.bigquery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.api.client.util.Data;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import com.google.api.services.bigquery.model.TableSchema;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Column.Kind;
import dev.belfry.engine.querying.source.ResultRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows as BigQuery's API sends them: every value as text, and a TIMESTAMP as microseconds since the epoch. */
public final class BigQueryRows {
    private BigQueryRows() {}

    public static List<Column> columns(TableSchema schema) {
        return Objects.requireNonNullElse(schema.getFields(), List.<TableFieldSchema>of()).stream()
                .map(field -> new Column(field.getName(), type(field), kind(field)))
                .toList();
    }

    public static void read(TableRow sent, List<TableFieldSchema> fields, ResultRow into) {
        for (int i = 0; i < fields.size(); i++) {
            Object cell = sent.getF().get(i).getV();
            into.set(
                    i,
                    isNull(cell)
                            ? null
                            : value(fields.get(i), into.columns().get(i).kind(), cell));
        }
    }

    private static Object value(TableFieldSchema field, Kind kind, Object cell) {
        return switch (kind) {
            case TEXT -> cell;
            case DECIMAL -> new BigDecimal((String) cell);
            case FLOAT -> Double.valueOf((String) cell);
            case BOOLEAN -> Boolean.valueOf((String) cell);
            case INSTANT -> Instant.EPOCH.plus(Long.parseLong((String) cell), ChronoUnit.MICROS);
            case WALL_CLOCK -> LocalDateTime.parse((String) cell);
            case DATE -> LocalDate.parse((String) cell);
            case OTHER -> cell instanceof String ? cell : json(field, cell).toString();
        };
    }

    /** An array is a list of cells, and a struct a row. */
    private static JsonNode json(TableFieldSchema field, @Nullable Object cell) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (cell == null || isNull(cell)) {
            return nodes.nullNode();
        } else if (cell instanceof List<?> items) {
            ArrayNode array = nodes.arrayNode();
            items.forEach(item -> array.add(json(field, ((Map<?, ?>) item).get("v"))));
            return array;
        } else if (cell instanceof Map<?, ?> row && row.get("f") instanceof List<?> cells) {
            ObjectNode struct = nodes.objectNode();
            for (int i = 0; i < cells.size(); i++) {
                TableFieldSchema part = field.getFields().get(i);
                struct.set(part.getName(), json(part, ((Map<?, ?>) cells.get(i)).get("v")));
            }
            return struct;
        }
        Object value = value(field, kindOfItem(field), cell);
        if (value instanceof BigDecimal number) {
            return nodes.numberNode(number);
        } else if (value instanceof Double number) {
            return nodes.numberNode(number);
        }
        return value instanceof Boolean truth ? nodes.booleanNode(truth) : nodes.textNode(ResultRow.spell(value));
    }

    private static boolean isNull(@Nullable Object cell) {
        return cell == null || Data.isNull(cell);
    }

    private static boolean isArray(TableFieldSchema field) {
        return "REPEATED".equals(field.getMode());
    }

    private static Kind kind(TableFieldSchema field) {
        return isArray(field) ? Kind.OTHER : kindOfItem(field);
    }

    private static Kind kindOfItem(TableFieldSchema field) {
        return switch (field.getType()) {
            case "STRING" -> Kind.TEXT;
            case "INTEGER", "INT64", "NUMERIC", "BIGNUMERIC" -> Kind.DECIMAL;
            case "FLOAT", "FLOAT64" -> Kind.FLOAT;
            case "BOOLEAN", "BOOL" -> Kind.BOOLEAN;
            case "TIMESTAMP" -> Kind.INSTANT;
            case "DATETIME" -> Kind.WALL_CLOCK;
            case "DATE" -> Kind.DATE;
            default -> Kind.OTHER;
        };
    }

    /** As GoogleSQL spells it. The API keeps the names of legacy SQL. */
    private static String type(TableFieldSchema field) {
        String name = switch (field.getType()) {
            case "INTEGER" -> "INT64";
            case "FLOAT" -> "FLOAT64";
            case "BOOLEAN" -> "BOOL";
            case "RECORD", "STRUCT" ->
                field.getFields().stream()
                        .map(part -> part.getName() + " " + type(part))
                        .collect(Collectors.joining(", ", "STRUCT<", ">"));
            default -> field.getType() + size(field);
        };
        return isArray(field) ? "ARRAY<" + name + ">" : name;
    }

    private static String size(TableFieldSchema field) {
        if (field.getPrecision() != null) {
            return "(" + field.getPrecision() + "," + Objects.requireNonNullElse(field.getScale(), 0L) + ")";
        }
        return field.getMaxLength() == null ? "" : "(" + field.getMaxLength() + ")";
    }
}
