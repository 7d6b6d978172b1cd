package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.jdbc.CellReaders;
import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.engine.querying.source.jdbc.JdbcSessions;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import net.snowflake.client.api.driver.SnowflakeDriver;
import org.jspecify.annotations.Nullable;

final class Snowflake extends Ansi {
    /** A plain cast would read a literal in whichever input format the account has chosen. */
    private static final String CLOCK_FORMAT = "YYYY-MM-DD HH24:MI:SS.FF6";

    Snowflake() {
        super(Syntax.SNOWFLAKE);
    }

    @Override
    public boolean hasIndexes() {
        return false;
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        return "DATE_PART(EPOCH_MICROSECOND, " + (kind == Column.Kind.DATE ? cast(time, Column.Kind.WALL_CLOCK) : time)
                + ")";
    }

    @Override
    public String hash(List<String> columns) {
        return "HASH(" + String.join(", ", columns) + ")";
    }

    @Override
    String instant(String utcClock) {
        return "TO_TIMESTAMP_LTZ('" + utcClock + " +00:00', '" + CLOCK_FORMAT + " TZH:TZM')";
    }

    @Override
    String wallClock(String clock) {
        return "TO_TIMESTAMP_NTZ('" + clock + "', '" + CLOCK_FORMAT + "')";
    }

    @Override
    String date(LocalDate date) {
        return "TO_DATE('" + date + "', 'YYYY-MM-DD')";
    }

    @Override
    String floating(double number) {
        return cast("'" + String.valueOf(number).replace("Infinity", "inf") + "'", Column.Kind.FLOAT);
    }

    /** A bare TIMESTAMP is whichever type the account has chosen. */
    @Override
    String type(Column.Kind kind) {
        return switch (kind) {
            case INSTANT -> "TIMESTAMP_LTZ";
            case WALL_CLOCK -> "TIMESTAMP_NTZ";
            default -> super.type(kind);
        };
    }

    @Override
    public Arithmetic arithmetic() {
        return new Calculation();
    }

    @Override
    JdbcSessions sessions(SourceConfig source, Host host) {
        return new Sessions((SourceConfig.Snowflake) source.connection().get(), source.backstop());
    }

    private static final class Calculation extends Arithmetic {
        private static final int MORE_DIGITS = 6;
        private static final int MOST_DIGITS = 12;

        @Override
        public boolean goesByTypes() {
            return true;
        }

        @Override
        public Number literal(BigDecimal number) {
            return number.setScale(Math.max(0, number.stripTrailingZeros().scale()), RoundingMode.UNNECESSARY);
        }

        @Override
        protected BigDecimal product(BigDecimal a, BigDecimal b) {
            BigDecimal product = a.multiply(b);
            int most = Math.max(MOST_DIGITS, Math.max(a.scale(), b.scale()));
            return product.scale() > most ? product.setScale(most, RoundingMode.HALF_UP) : product;
        }

        @Override
        protected Number quotient(BigDecimal a, BigDecimal b) {
            return a.divide(
                    b, Math.max(a.scale(), Math.min(a.scale() + MORE_DIGITS, MOST_DIGITS)), RoundingMode.HALF_UP);
        }
    }

    private static final class Sessions implements JdbcSessions {
        /** The session is gone, or its token can no longer be renewed. Their SQLState does not say so. */
        private static final Set<Integer> SESSION_ENDED = Set.of(390111, 390112, 390113, 390114, 390115);

        /** The warehouse is gone or replaced, or its resource monitor has stopped it. No other statement would fare better. */
        private static final Set<Integer> NO_WAREHOUSE = Set.of(606, 90073);

        private static final int NETWORK_ERROR = 200015;
        private static final String EVENTS_VIEW = Names.table(Syntax.SNOWFLAKE, "snowflake.telemetry.events_view");
        private static final String EVENTS_TABLE = Names.table(Syntax.SNOWFLAKE, "snowflake.telemetry.events");

        private static final Map<String, String> DRIVER = Map.of(
                // Left on, every login probes the metadata addresses of three clouds.
                "disablePlatformDetection", "true",
                "CLIENT_TELEMETRY_ENABLED", "false",
                // PUT and GET reach local files.
                "enablePutGet", "false",
                "loginTimeout", "15",
                "maxHttpRetries", "2",
                // Above the 45 seconds for which Snowflake holds a request open. The driver has one value for the JVM.
                "HTTP_CLIENT_SOCKET_TIMEOUT", "90000");

        private static final Map<String, String> SESSION = Map.of(
                "TIMEZONE", "UTC",
                "DATE_OUTPUT_FORMAT", "YYYY-MM-DD",
                "QUERY_TAG", "belfry",
                "MULTI_STATEMENT_COUNT", "1",
                // An account's own value would cut results short without a word.
                "ROWS_PER_RESULTSET", "0",
                "QUOTED_IDENTIFIERS_IGNORE_CASE", "false",
                "CLIENT_SESSION_KEEP_ALIVE", "false");

        private final String url;
        private final Properties properties;
        private final ServerSetting<String> eventTable = new ServerSetting<>(
                "SHOW PARAMETERS LIKE 'EVENT_TABLE' IN ACCOUNT", Sessions::eventTable, Duration.ofMinutes(10));

        Sessions(SourceConfig.Snowflake config, Duration backstop) {
            url = Objects.requireNonNullElse(
                            config.url(), "jdbc:snowflake://" + config.account() + ".snowflakecomputing.com/")
                    .replaceFirst("^https://", "jdbc:snowflake://");
            Map<String, String> settings = new HashMap<>(DRIVER);
            settings.putAll(SESSION);
            settings.put("STATEMENT_TIMEOUT_IN_SECONDS", String.valueOf(backstop.toSeconds()));
            login(config).forEach((name, value) -> {
                if (value != null) {
                    settings.put(name, value instanceof Secret secret ? secret.reveal() : value.toString());
                }
            });
            properties = Drivers.properties(config, settings);
        }

        private static Map<String, @Nullable Object> login(SourceConfig.Snowflake config) {
            Map<String, @Nullable Object> login = new HashMap<>();
            // A locator's region belongs in the host name, and not in the signed token.
            login.put("account", config.account().replaceFirst("\\..*", ""));
            login.put("user", config.user());
            login.put("warehouse", config.warehouse());
            login.put("role", config.role());
            login.put("db", config.database());
            login.put("schema", config.schema());
            login.put("authenticator", config.token() == null ? "snowflake_jwt" : "programmatic_access_token");
            login.put("token", config.token());
            login.put("private_key_file", config.privateKeyFile());
            login.put("private_key_pwd", config.privateKeyPassword());
            return login;
        }

        @Override
        public Connection connect() throws SQLException {
            // The driver's own words for this are "Invalid parameter value null".
            String key = properties.getProperty("private_key_file");
            if (key != null && !Files.isReadable(Path.of(key))) {
                throw new SQLException("the private key " + key + " does not exist or cannot be read");
            }
            return Drivers.connect(new SnowflakeDriver(), url, properties);
        }

        /** Snowflake has no read-only transaction. It takes one statement at a time, and the role's grants do the rest. */
        @Override
        public Transaction beginReading(Connection connection, String sql) {
            return () -> {};
        }

        /** Once an account has an event table of its own, the default view gets no rows, so that table is read instead. */
        @Override
        public String resolved(Connection connection, String select) throws SQLException {
            return select.contains(EVENTS_VIEW) ? select.replace(EVENTS_VIEW, eventTable.get(connection)) : select;
        }

        private static String eventTable(ResultSet parameter) throws SQLException {
            String name = parameter.next() ? parameter.getString("value") : null;
            String table = name == null || name.isBlank() ? EVENTS_TABLE : Names.table(Syntax.SNOWFLAKE, name);
            return table.equals(EVENTS_TABLE) ? EVENTS_VIEW : table;
        }

        @Override
        public boolean isSessionLost(SQLException failure) {
            return SESSION_ENDED.contains(failure.getErrorCode())
                    || (NO_WAREHOUSE.contains(failure.getErrorCode()) && properties.containsKey("warehouse"))
                    || failure.getErrorCode() == NETWORK_ERROR
                    || JdbcSessions.super.isSessionLost(failure);
        }

        /** Snowflake's driver does not know java.time. */
        @Override
        public CellReaders.Reader reader(Column.Kind kind, int jdbcType) {
            return switch (kind) {
                case DECIMAL -> ResultSet::getBigDecimal;
                case DATE -> CellReaders.then(ResultSet::getString, text -> LocalDate.parse((String) text));
                case INSTANT -> instants();
                case WALL_CLOCK ->
                    CellReaders.then(instants(), time -> LocalDateTime.ofInstant((Instant) time, ZoneOffset.UTC));
                default -> CellReaders.reader(kind, jdbcType);
            };
        }

        private static CellReaders.Reader instants() {
            Calendar utc = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
            return CellReaders.then((result, i) -> result.getTimestamp(i, utc), time -> ((Timestamp) time).toInstant());
        }
    }
}
