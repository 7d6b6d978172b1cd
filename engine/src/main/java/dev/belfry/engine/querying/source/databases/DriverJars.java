package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.engine.querying.source.jdbc.JdbcSessions;
import dev.belfry.rules.config.SourceConfig;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any database whose driver the operator has put in {@code drivers/}. */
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
            URLClassLoader jars = new URLClassLoader(jars(), ClassLoader.getPlatformClassLoader());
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

    private URL[] jars() throws IOException {
        List<URL> jars = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                        .sorted()
                        .toList()) {
                    jars.add(jar.toUri().toURL());
                }
            }
        }
        return jars.toArray(URL[]::new);
    }
}
