package dev.belfry.engine.querying.source.catalog;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import dev.belfry.engine.querying.source.TestSnowflake;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Snowflake account for the real driver, with its tables in DuckDB. It answers SHOW and the change token as
 * Snowflake's manual describes them, and counts every other statement as one that needs a warehouse.
 */
public final class SimulatedSnowflake implements ResponseDefinitionTransformerV2, AutoCloseable {
    private static final Pattern TOKEN = Pattern.compile("SYSTEM\\$LAST_CHANGE_COMMIT_TIME\\('((?:[^']|'')+)'\\)");
    private static final Pattern WRITE =
            Pattern.compile("(?i)(?:insert into|delete from|update|truncate) ((?:\"[^\"]*\"|\\S)+)");
    private static final String COLUMNS = """
            SELECT table_name, schema_name, column_name, database_name, CASE
              WHEN numeric_scale IS NOT NULL THEN json_object('type', 'FIXED', 'precision', numeric_precision, 'scale', numeric_scale)
              WHEN data_type = 'VARCHAR' THEN json_object('type', 'TEXT', 'length', 16777216)
              ELSE json_object('type', replace(data_type, ' WITH TIME ZONE', '_LTZ')) END::VARCHAR AS data_type
            FROM duckdb_columns() WHERE database_name = 'OPS' AND schema_name = %s AND %s ORDER BY column_index""";

    private final Connection duck;
    private final TestSnowflake server;
    private final Map<TableId, Long> commits = new HashMap<>();
    private final Set<TableId> forbidden = new HashSet<>();
    private final List<String> onWarehouse = new ArrayList<>();
    private int statements;

    public SimulatedSnowflake() throws SQLException {
        duck = new org.duckdb.DuckDBDriver().connect("jdbc:duckdb:", new Properties());
        execute(
                "SET TimeZone = 'UTC'; ATTACH ':memory:' AS \"OPS\"; CREATE SCHEMA \"OPS\".\"PUBLIC\"; USE \"OPS\".\"PUBLIC\"");
        server = new TestSnowflake(this);
    }

    public SourceConfig config(String name) {
        return server.config(name);
    }

    public String url() {
        return server.url();
    }

    /** Runs DuckDB's SQL. A statement that writes rows moves its table's token. */
    public synchronized void execute(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
        for (Matcher write = WRITE.matcher(sql); write.find(); ) {
            commits.merge(id(write.group(1)), 1L, Long::sum);
        }
    }

    /** The table is still listed, as it is for a role that may do something else with it. */
    public synchronized void forbid(String table) {
        forbidden.add(id(table));
    }

    /** The statements that needed a warehouse since this was last called. */
    public synchronized List<String> takeWarehouseStatements() {
        List<String> taken = List.copyOf(onWarehouse);
        onWarehouse.clear();
        server.server().resetRequests();
        return taken;
    }

    public synchronized int statements() {
        return statements;
    }

    @Override
    public String getName() {
        return "simulated-snowflake";
    }

    @Override
    public synchronized ResponseDefinition transform(ServeEvent event) {
        if (!event.getRequest().getUrl().startsWith(TestSnowflake.QUERY)) {
            return event.getResponseDefinition();
        }
        statements++;
        try (Statement statement = duck.createStatement()) {
            String sql = new ObjectMapper()
                    .readTree(event.getRequest().getBody())
                    .path("sqlText")
                    .asText();
            return answer(statement.executeQuery(translated(sql.strip())));
        } catch (SQLException | IOException e) {
            return TestSnowflake.failure("002003", "42S02", String.valueOf(e.getMessage()))
                    .build();
        }
    }

    @Override
    public void close() throws SQLException {
        server.close();
        duck.close();
    }

    private String translated(String sql) throws SQLException {
        if (sql.startsWith("SHOW OBJECTS IN DATABASE")) {
            return objects();
        } else if (sql.startsWith("SHOW TERSE DATABASES")) {
            return "SELECT 'OPS' AS name";
        } else if (sql.startsWith("SHOW COLUMNS IN ")) {
            List<String> names = Names.tableId(Syntax.SNOWFLAKE, sql.replaceFirst("SHOW COLUMNS IN (SCHEMA )?", ""))
                    .parts();
            return COLUMNS.formatted(
                    literal(names.get(1)), names.size() == 2 ? "true" : "table_name = " + literal(names.get(2)));
        } else if (sql.startsWith("SELECT CURRENT_DATABASE()")) {
            return sql;
        } else if (sql.startsWith("SELECT SYSTEM$")) {
            return TOKEN.matcher(sql).replaceAll(call -> {
                TableId table = id(call.group(1).replace("''", "'"));
                return forbidden.contains(table)
                        ? "error('not authorized')"
                        : String.valueOf(1_700_000_000_000_000_000L + commits.getOrDefault(table, 0L));
            });
        }
        onWarehouse.add(sql);
        return sql.replaceAll("TO_TIMESTAMP_LTZ\\('([^' ]+ [^' ]+) \\+00:00', '[^']+'\\)", "TIMESTAMPTZ '$1+00'")
                .replaceAll("TO_TIMESTAMP_NTZ\\(('[^']+'), '[^']+'\\)", "TIMESTAMP $1")
                .replace("DATE_PART(EPOCH_MICROSECOND, ", "epoch_us(")
                .replace("TIMESTAMP_LTZ", "TIMESTAMPTZ");
    }

    private String objects() throws SQLException {
        StringBuilder sql = new StringBuilder("""
                SELECT view_oid::VARCHAR AS created_on, view_name AS name, database_name, schema_name, 'VIEW' AS kind, 0 AS "rows"
                FROM duckdb_views() WHERE database_name = 'OPS' AND NOT internal""");
        try (Statement statement = duck.createStatement();
                ResultSet table = statement.executeQuery(
                        "SELECT table_oid, schema_name, table_name FROM duckdb_tables() WHERE database_name = 'OPS'")) {
            while (table.next()) {
                sql.append(" UNION ALL SELECT '%s', %s, 'OPS', %s, 'TABLE', count(*) FROM %s"
                        .formatted(
                                table.getString(1),
                                literal(table.getString(3)),
                                literal(table.getString(2)),
                                TableId.of(table.getString(2), table.getString(3))
                                        .spelled(Syntax.DUCKDB::quote)));
            }
        }
        return sql.toString();
    }

    private static ResponseDefinition answer(ResultSet result) throws SQLException {
        ResultSetMetaData meta = result.getMetaData();
        List<String> columns = new ArrayList<>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            columns.add(meta.getColumnLabel(i).replace(' ', '_') + " " + wireType(meta, i));
        }
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= columns.size(); i++) {
                boolean time = wireType(meta, i).startsWith("timestamp") && result.getObject(i) != null;
                row.add(time ? BigDecimal.valueOf(result.getLong(i), 6).toPlainString() : result.getString(i));
            }
            rows.add(row);
        }
        return TestSnowflake.result(columns, rows).build();
    }

    private static String wireType(ResultSetMetaData meta, int column) throws SQLException {
        return switch (meta.getColumnType(column)) {
            case Types.VARCHAR -> "text";
            case Types.DOUBLE, Types.FLOAT -> "real";
            case Types.BOOLEAN -> "boolean";
            case Types.TIMESTAMP_WITH_TIMEZONE -> "timestamp_ltz 6";
            default -> "fixed " + meta.getScale(column);
        };
    }

    private static TableId id(String sql) {
        return new Namespace("OPS", "PUBLIC").resolve(Names.tableId(Syntax.SNOWFLAKE, sql));
    }

    private static String literal(String text) {
        return Syntax.DUCKDB.literal(text);
    }
}
