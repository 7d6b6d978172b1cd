package dev.belfry.engine.querying.source;

import dev.belfry.rules.config.Secret;
import dev.belfry.rules.config.SourceConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import net.snowflake.client.api.driver.SnowflakeDriver;
import org.jspecify.annotations.Nullable;

final class SnowflakeDatabase implements Database {
    /** The session is gone, or its token can no longer be renewed. Their SQLState does not say so. */
    private static final Set<Integer> SESSION_ENDED = Set.of(390111, 390112, 390113, 390114, 390115);

    /** The warehouse is gone or replaced, or its resource monitor has stopped it. No other statement would fare better. */
    private static final Set<Integer> NO_WAREHOUSE = Set.of(606, 90073);

    private static final int NETWORK_ERROR = 200015;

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
    private final EventTable eventTable = new EventTable();

    SnowflakeDatabase(SourceConfig.Snowflake config, Duration backstop) {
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

    @Override
    public String resolved(Connection connection, String select) throws SQLException {
        return eventTable.inPlaceOfDefaultView(connection, select);
    }

    @Override
    public boolean isSessionLost(SQLException failure) {
        return SESSION_ENDED.contains(failure.getErrorCode())
                || (NO_WAREHOUSE.contains(failure.getErrorCode()) && properties.containsKey("warehouse"))
                || failure.getErrorCode() == NETWORK_ERROR
                || Database.super.isSessionLost(failure);
    }
}
