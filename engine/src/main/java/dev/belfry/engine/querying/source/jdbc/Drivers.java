package dev.belfry.engine.querying.source.jdbc;

import dev.belfry.rules.config.SourceConfig;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What every JDBC driver needs in order to connect. */
public final class Drivers {
    private Drivers() {}

    /** Belfry's defaults, under the operator's own properties. */
    public static Properties properties(SourceConfig.Connection config, Map<String, String> defaults) {
        Map<String, String> merged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        merged.putAll(defaults);
        if (config instanceof SourceConfig.Jdbc jdbc) {
            Optional.ofNullable(jdbc.user()).ifPresent(user -> merged.put("user", user));
            Optional.ofNullable(jdbc.password()).ifPresent(password -> merged.put("password", password.reveal()));
        }
        config.properties().forEach((name, value) -> merged.put(name, value.reveal()));
        Properties properties = new Properties();
        properties.putAll(merged);
        return properties;
    }

    /** A connection on which the statements have run. */
    public static Connection connect(Driver driver, String url, Properties properties, String... setUp)
            throws SQLException {
        Connection connection = open(driver, url, properties);
        if (connection == null) {
            throw new SQLException(
                    "the url is not one that " + driver.getClass().getName() + " accepts");
        }
        try {
            for (String sql : setUp) {
                run(connection, sql);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** A driver that cannot parse a URL repeats it, with any password in it. */
    private static @Nullable Connection open(Driver driver, String url, Properties properties) throws SQLException {
        try {
            return driver.connect(url, properties);
        } catch (SQLException e) {
            throw new SQLException(String.valueOf(e.getMessage()).replace(url, "***"), e.getCause());
        }
    }

    public static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
