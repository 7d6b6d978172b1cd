package dev.belfry.engine.querying.source.databases;

import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Once a Snowflake account has an event table of its own, the default view gets no rows, so that table is read instead. */
final class EventTable {
    private static final String DEFAULT_VIEW = Names.table(Syntax.SNOWFLAKE, "snowflake.telemetry.events_view");
    private static final String DEFAULT_TABLE = Names.table(Syntax.SNOWFLAKE, "snowflake.telemetry.events");
    private static final Duration KEPT = Duration.ofMinutes(10);

    private record Known(String table, long sinceNanos) {}

    private volatile @Nullable Known known;

    String inPlaceOfDefaultView(Connection connection, String sql) throws SQLException {
        if (!sql.contains(DEFAULT_VIEW)) {
            return sql;
        }
        Known current = known;
        if (current == null || System.nanoTime() - current.sinceNanos() > KEPT.toNanos()) {
            current = new Known(ask(connection), System.nanoTime());
            known = current;
        }
        return sql.replace(DEFAULT_VIEW, current.table());
    }

    private static String ask(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet parameter = statement.executeQuery("SHOW PARAMETERS LIKE 'EVENT_TABLE' IN ACCOUNT")) {
            String name = parameter.next() ? parameter.getString("value") : null;
            String table = name == null || name.isBlank() ? DEFAULT_TABLE : Names.table(Syntax.SNOWFLAKE, name);
            return table.equals(DEFAULT_TABLE) ? DEFAULT_VIEW : table;
        }
    }
}
