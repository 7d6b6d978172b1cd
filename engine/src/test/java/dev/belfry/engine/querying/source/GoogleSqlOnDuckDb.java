package dev.belfry.engine.querying.source;

import com.google.api.client.util.Data;
import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableCell;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import com.google.api.services.bigquery.model.TableSchema;
import dev.belfry.engine.querying.source.jdbc.CellReaders;
import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.rules.sql.Lexer;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Token;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The tables of {@link TestBigQuery}. It knows only the GoogleSQL that Belfry writes. */
final class GoogleSqlOnDuckDb implements AutoCloseable {
    private static final Map<String, String> WORDS = Map.of(
            "TIMESTAMP", "TIMESTAMPTZ",
            "STRUCT", "ROW",
            "FLOAT64", "DOUBLE",
            "NUMERIC", "DECIMAL(38, 9)",
            "INFORMATION_SCHEMA", "main");

    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    GoogleSqlOnDuckDb() throws SQLException {
        load("""
                SET autoinstall_known_extensions = false; SET TimeZone = 'UTC';
                CREATE MACRO unix_micros(t) AS epoch_us(t);
                CREATE MACRO div(a, b) AS a // b;
                CREATE MACRO to_json_string(v) AS CAST(v AS VARCHAR);
                CREATE MACRO farm_fingerprint(v) AS CAST(hash(v) >> 1 AS BIGINT);
                CREATE MACRO in_zone(t, tz) AS timezone(tz, CAST(t AS TIMESTAMP));
                CREATE MACRO day_in(t, tz) AS CAST(timezone(replace(tz, '+00:00', 'UTC'), t) AS DATE)""");
    }

    synchronized void load(String sql) throws SQLException {
        Drivers.run(connection, sql);
    }

    synchronized GetQueryResultsResponse run(String sql) throws SQLException {
        GetQueryResultsResponse response = new GetQueryResultsResponse().setJobComplete(true);
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(translated(sql))) {
                return response;
            }
            ResultSet result = statement.getResultSet();
            TableSchema schema = schema(result.getMetaData());
            List<TableRow> rows = new ArrayList<>();
            while (result.next()) {
                List<TableCell> cells = new ArrayList<>();
                for (TableFieldSchema field : schema.getFields()) {
                    cells.add(new TableCell().setV(cell(result, cells.size() + 1, field.getType())));
                }
                rows.add(new TableRow().setF(cells));
            }
            return response.setSchema(schema)
                    .setTotalRows(BigInteger.valueOf(rows.size()))
                    .setRows(rows.isEmpty() ? null : rows);
        }
    }

    List<String> datasets() throws SQLException {
        return texts("SELECT DISTINCT table_schema FROM information_schema.tables ORDER BY 1");
    }

    List<String> tables(String dataset) throws SQLException {
        return texts("SELECT table_name FROM information_schema.tables WHERE table_schema = "
                + Syntax.DUCKDB.literal(dataset) + " ORDER BY 1");
    }

    /** The time of change moves with the number of rows. */
    Table table(String dataset, String name) throws SQLException {
        GetQueryResultsResponse all =
                run("SELECT * FROM " + Syntax.BIGQUERY.quote(dataset) + "." + Syntax.BIGQUERY.quote(name));
        boolean isView = texts(
                        "SELECT view_name FROM duckdb_views() WHERE schema_name = " + Syntax.DUCKDB.literal(dataset))
                .contains(name);
        return new Table()
                .setType(isView ? "VIEW" : "TABLE")
                .setSchema(all.getSchema())
                .setNumRows(all.getTotalRows())
                .setCreationTime(1L)
                .setLastModifiedTime(all.getTotalRows().add(BigInteger.ONE));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private synchronized List<String> texts(String sql) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                texts.add(result.getString(1));
            }
        }
        return texts;
    }

    private static String translated(String sql) {
        return Lexer.tokens(
                        Syntax.BIGQUERY, sql.replace("TIMESTAMP(", "in_zone(").replace("DATE(", "day_in("))
                .stream()
                .map(token -> switch (token.kind()) {
                    case QUOTED_NAME -> Syntax.DUCKDB.quote(inner(token));
                    case STRING -> Syntax.DUCKDB.literal(inner(token).translateEscapes());
                    default -> WORDS.getOrDefault(token.text(), token.text());
                })
                .collect(Collectors.joining());
    }

    private static String inner(Token token) {
        return token.text().substring(1, token.text().length() - 1);
    }

    private static TableSchema schema(ResultSetMetaData columns) throws SQLException {
        List<TableFieldSchema> fields = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String type = columns.getColumnTypeName(i);
            TableFieldSchema field =
                    new TableFieldSchema().setName(columns.getColumnLabel(i)).setMode("NULLABLE");
            field.setType(
                    switch (CellReaders.kind(type, columns.getColumnType(i))) {
                        case TEXT, OTHER -> "STRING";
                        case DECIMAL -> type.startsWith("DECIMAL") ? "NUMERIC" : "INTEGER";
                        case FLOAT -> "FLOAT";
                        case BOOLEAN -> "BOOLEAN";
                        case INSTANT -> "TIMESTAMP";
                        case WALL_CLOCK -> "DATETIME";
                        case DATE -> "DATE";
                    });
            fields.add(
                    type.startsWith("DECIMAL")
                            ? field.setPrecision((long) columns.getPrecision(i)).setScale((long) columns.getScale(i))
                            : field);
        }
        return new TableSchema().setFields(fields);
    }

    private static Object cell(ResultSet result, int column, String type) throws SQLException {
        if (result.getObject(column) == null) {
            return Data.NULL_STRING;
        }
        return switch (type) {
            case "TIMESTAMP" -> String.valueOf(result.getLong(column));
            case "DATETIME" ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(result.getObject(column, LocalDateTime.class));
            case "NUMERIC" -> result.getBigDecimal(column).stripTrailingZeros().toPlainString();
            default -> result.getString(column);
        };
    }
}
