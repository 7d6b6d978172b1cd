package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.jdbc.CellReaders;
import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.engine.querying.source.jdbc.JdbcSessions;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

final class Trino extends Ansi {
    Trino() {
        super(Syntax.TRINO);
    }

    @Override
    public boolean hasIndexes() {
        return false;
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        if (kind == Column.Kind.DATE) {
            return "(date_diff('day', DATE '1970-01-01', " + time + ") * 86400000000)";
        }
        // A double holds the microseconds of any time up to the year 2200.
        return "CAST(round(to_unixtime(" + time + ") * 1000000) AS BIGINT)";
    }

    @Override
    public String hash(List<String> columns) {
        return "crc32(to_utf8(format('" + "%s,".repeat(columns.size()) + "', " + String.join(", ", columns) + ")))";
    }

    @Override
    String instant(String utcClock) {
        return "TIMESTAMP '" + utcClock + " UTC'";
    }

    @Override
    String type(Column.Kind kind) {
        return switch (kind) {
            case INSTANT -> "TIMESTAMP(6) WITH TIME ZONE";
            case WALL_CLOCK -> "TIMESTAMP(6)";
            default -> super.type(kind);
        };
    }

    @Override
    public Arithmetic arithmetic() {
        return new Calculation();
    }

    @Override
    JdbcSessions sessions(SourceConfig source, Host host) {
        return new Sessions((SourceConfig.Jdbc) source.connection().get(), source.backstop());
    }

    private static final class Calculation extends Arithmetic {
        @Override
        public String factorForFraction() {
            return DOUBLE_ONE;
        }

        @Override
        public boolean isSinglePrecision(Column column) {
            return column.type().equals("real");
        }

        @Override
        public boolean roundsAveragesToScale() {
            return true;
        }

        @Override
        public boolean roundsUnforeseeably(Column column) {
            return column.type().startsWith("decimal");
        }
    }

    private static final class Sessions implements JdbcSessions {
        /** The id differs from one failure of a statement to the next. */
        private static final Pattern QUERY_ID = Pattern.compile("^Query failed \\(#\\w+\\): ");

        private static final List<String> NO_ANSWER =
                List.of("Error executing query", "Error fetching results", "Authentication failed");

        private final String url;
        private final Properties properties;
        private final Duration backstop;

        Sessions(SourceConfig.Jdbc config, Duration backstop) {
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

        @Override
        public CellReaders.Reader reader(Column.Kind kind, int jdbcType) {
            return kind == Column.Kind.INSTANT
                    ? CellReaders.as(ZonedDateTime.class, ZonedDateTime::toInstant)
                    : CellReaders.reader(kind, jdbcType);
        }
    }
}
