package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Explain;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.jdbc.CellReaders;
import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.engine.querying.source.jdbc.JdbcSessions;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;

/** MySQL and MariaDB, through MariaDB's driver. */
final class MySql extends Ansi {
    /** The digits that a quotient or an average has beyond its dividend's. With MySQL's own 4, a rare failure is a rate of 0. */
    private static final int MORE_DIGITS = 12;

    MySql() {
        super(Syntax.MYSQL);
    }

    /** The cost is the number of rows to examine, which is NULL if there are none. */
    @Override
    public Explain explain() {
        return new Explain("EXPLAIN FORMAT=TRADITIONAL ", row -> {
            int rows = row.columns().stream().map(Column::name).toList().indexOf("rows");
            return rows >= 0 && "SUBQUERY".equals(row.text(1))
                    ? Optional.of(new Explain.Cost(number(row, 0), number(row, rows)))
                    : Optional.empty();
        });
    }

    private static long number(ResultRow row, int column) {
        return Long.parseLong(Objects.requireNonNullElse(row.text(column), "0"));
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        return "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', " + time + ")";
    }

    @Override
    public String hash(List<String> columns) {
        return "CRC32(CONCAT_WS(',', " + String.join(", ", columns) + "))";
    }

    @Override
    String table(List<Column> columns, List<List<String>> rows) {
        return union(columns, rows);
    }

    @Override
    String exactDivision() {
        return "DIV";
    }

    /** The session is in UTC. */
    @Override
    String instant(String utcClock) {
        return wallClock(utcClock);
    }

    @Override
    String type(Column.Kind kind) {
        return switch (kind) {
            case TEXT, OTHER -> "CHAR";
            case FLOAT -> "DOUBLE";
            case BOOLEAN -> "SIGNED";
            case INSTANT, WALL_CLOCK -> "DATETIME(6)";
            case DECIMAL, DATE -> super.type(kind);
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

        private static final int WORD = 9;
        private static final int MOST_DIGITS = 30;

        @Override
        public boolean goesByTypes() {
            return true;
        }

        @Override
        public boolean isSinglePrecision(Column column) {
            return column.type().equals("FLOAT");
        }

        @Override
        public boolean hidesDigitsOfQuotients() {
            return true;
        }

        /** MySQL works in whole words of nine digits, and cuts off the rest. */
        @Override
        protected Number quotient(BigDecimal a, BigDecimal b) {
            if (a.scale() + MORE_DIGITS > MOST_DIGITS) {
                throw new ArithmeticException("MySQL and MariaDB keep different numbers of digits");
            }
            int working =
                    Math.max(inWords(a.scale()) + inWords(b.scale()), inWords(a.scale() + b.scale() + MORE_DIGITS));
            return a.divide(b, working, RoundingMode.DOWN).setScale(a.scale() + MORE_DIGITS, RoundingMode.HALF_UP);
        }

        private static int inWords(int digits) {
            return (digits + WORD - 1) / WORD * WORD;
        }
    }

    private static final class Sessions implements JdbcSessions {
        /** These modes change where a string ends. Those after the first two turn ANSI_QUOTES back on. */
        private static final List<String> UNWANTED_MODES =
                List.of("NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL");

        private static final String OWN_AUTHORITY =
                "If it is the one that MySQL made for itself, copy ca.pem from the server's"
                        + " data folder, and add ?sslMode=verify-ca&serverSslCert=/path/to/ca.pem to the url";

        private static final int LOCK_WAIT_TIMEOUT = 1205;

        private final String url;
        private final Properties properties;
        private final Duration backstop;

        Sessions(SourceConfig.Jdbc config, Duration backstop) {
            this.backstop = backstop;
            url = config.url().reveal().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
            properties = Drivers.properties(
                    config,
                    Map.of(
                            "allowLocalInfile", "false",
                            // A TINYINT(1) can hold any small number, and true would hide which.
                            "tinyInt1isBit", "false",
                            "yearIsDateType", "false",
                            "connectTimeout", "10000",
                            "socketTimeout", String.valueOf(Math.min(backstop.toMillis(), Integer.MAX_VALUE))));
        }

        @Override
        public Connection connect() throws SQLException {
            try {
                return Drivers.connect(new org.mariadb.jdbc.Driver(), url, properties, setUp());
            } catch (SQLException e) {
                throw explainCertificate(e);
            }
        }

        /** The driver's own advice is to trust any certificate. */
        private static SQLException explainCertificate(SQLException failure) {
            String said = String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT);
            if (said.contains("self signed") || said.contains("pkix path")) {
                return new SQLException(
                        "the server's certificate is from no authority that Belfry trusts. " + OWN_AUTHORITY);
            }
            return said.contains("hostname verification failed")
                    ? new SQLException("the server's certificate does not name this host. " + OWN_AUTHORITY)
                    : failure;
        }

        @Override
        public Transaction beginReading(Connection connection, String sql) throws SQLException {
            Drivers.run(connection, "START TRANSACTION READ ONLY");
            return () -> Drivers.run(connection, "ROLLBACK");
        }

        @Override
        public boolean isLocked(SQLException failure) {
            return failure.getErrorCode() == LOCK_WAIT_TIMEOUT;
        }

        /** Each server names its time limit differently, and skips the other's comment. MySQL would cache table sizes for a day. */
        private String setUp() {
            String modes = "@@sql_mode";
            for (String mode : UNWANTED_MODES) {
                modes = "REPLACE(" + modes + ", '" + mode + "', '')";
            }
            return "SET time_zone = '+00:00', lock_wait_timeout = 1, div_precision_increment = %s, sql_mode = %s /*!50708 , max_execution_time = %s */ /*!80003 , information_schema_stats_expiry = 0 */ /*M! , max_statement_time = %s */"
                    .formatted(MORE_DIGITS, modes, backstop.toMillis(), backstop.toSeconds());
        }

        @Override
        public Column.Kind kind(String typeName, int jdbcType) {
            return typeName.equalsIgnoreCase("TIMESTAMP") ? Column.Kind.INSTANT : CellReaders.kind(typeName, jdbcType);
        }

        /** MySQL sends an instant as the wall clock of the session, which is in UTC. */
        @Override
        public CellReaders.Reader reader(Column.Kind kind, int jdbcType) {
            return kind == Column.Kind.INSTANT
                    ? CellReaders.as(LocalDateTime.class, clock -> clock.toInstant(ZoneOffset.UTC))
                    : CellReaders.reader(kind, jdbcType);
        }
    }
}
