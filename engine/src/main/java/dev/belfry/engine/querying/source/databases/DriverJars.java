package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.engine.querying.source.jdbc.JdbcSessions;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.java.Jars;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Sessions with any database whose driver the operator has put in {@code drivers/}. */
final class DriverJars implements JdbcSessions {
    private final String url;
    private final Properties properties;
    private final Path folder;
    private @Nullable Driver driver;

    DriverJars(SourceConfig.Jdbc config, Path home) {
        this.url = config.url().reveal();
        this.properties = Drivers.properties(config, Map.of());
        this.folder = home.resolve("drivers");
    }

    @Override
    public Connection connect() throws SQLException {
        return Drivers.connect(driver(), url, properties);
    }

    /** Read-only is only a hint to many drivers, so the transaction is rolled back as well. */
    @Override
    public Transaction beginReading(Connection connection, String sql) throws SQLException {
        if (!connection.getMetaData().supportsTransactions()) {
            return () -> {};
        }
        connection.setReadOnly(true);
        connection.setAutoCommit(false);
        return connection::rollback;
    }

    private synchronized Driver driver() throws SQLException {
        if (driver == null) {
            driver = findDriver();
        }
        return driver;
    }

    /** The jars see the JDK and each other, so their libraries cannot clash with Belfry's. */
    private Driver findDriver() throws SQLException {
        try {
            URLClassLoader jars = Jars.in(folder, ClassLoader.getPlatformClassLoader());
            for (Driver candidate : ServiceLoader.load(Driver.class, jars)) {
                if (candidate.acceptsURL(url)) {
                    return candidate;
                }
            }
            jars.close();
        } catch (IOException | ServiceConfigurationError | LinkageError e) {
            throw new SQLException("cannot load the drivers in " + folder + ": " + e);
        }
        throw new SQLException(
                "no jar in " + folder + " has a JDBC driver for this source's url; put the driver there");
    }
}
