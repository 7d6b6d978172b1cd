package dev.belfry.engine.querying.source;

import dev.belfry.rules.config.SourceConfig;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

final class TrinoDatabase implements Database {
    /** The id differs from one failure of a statement to the next. */
    private static final Pattern QUERY_ID = Pattern.compile("^Query failed \\(#\\w+\\): ");

    private static final List<String> NO_ANSWER =
            List.of("Error executing query", "Error fetching results", "Authentication failed");

    private final String url;
    private final Properties properties;
    private final Duration backstop;

    TrinoDatabase(SourceConfig.Jdbc config, Duration backstop) {
        this.url = config.url().reveal();
        this.backstop = backstop;
        // The driver refuses a setting that is also in the URL.
        this.properties =
                Drivers.properties(config, url.matches(".*[?&]source=.*") ? Map.of() : Map.of("source", "belfry"));
    }

    @Override
    public Connection connect() throws SQLException {
        Connection connection = Drivers.connect(new TrinoDriver(), url, properties);
        TrinoConnection trino = connection.unwrap(TrinoConnection.class);
        trino.setTimeZoneId("UTC");
        trino.setSessionProperty("query_max_run_time", backstop.toSeconds() + "s");
        return connection;
    }

    /** A SELECT cannot write on Trino, and a transaction would cost two more statements. */
    @Override
    public Transaction beginReading(Connection connection, String sql) {
        return () -> {};
    }

    /** The driver connects anew with each statement, and gives no SQLState when that fails. */
    @Override
    public boolean isSessionLost(SQLException failure) {
        return NO_ANSWER.stream().anyMatch(String.valueOf(failure.getMessage())::startsWith);
    }

    @Override
    public SQLException explain(SQLException failure, String sql) {
        String message = String.valueOf(failure.getMessage());
        return new SQLException(QUERY_ID.matcher(message).replaceFirst(""), failure.getCause());
    }
}
