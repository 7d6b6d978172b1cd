package dev.belfry.engine.querying.source;

import dev.belfry.rules.config.SourceConfig;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgResultSet;

final class PostgresDatabase implements Database {
    /** PgBouncer keeps these two for each client, whichever server session a transaction gets. */
    private static final String SET_UP = "SET TimeZone = 'UTC'; SET standard_conforming_strings = on";

    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final String SERIALIZATION_FAILURE = "40001";

    private final String url;
    private final Properties properties;
    private final String perTransaction;

    PostgresDatabase(SourceConfig.Jdbc config, Duration backstop) {
        url = config.url().reveal();
        properties = Drivers.properties(
                config,
                Map.of(
                        "ApplicationName", "belfry",
                        "tcpKeepAlive", "true",
                        // Behind a pooler, a prepared ROLLBACK may be missing from the next server session.
                        "prepareThreshold", "0",
                        "socketTimeout", String.valueOf(backstop.toSeconds())));
        // Compiling the many aggregates of a fused statement takes JIT far longer than running them.
        perTransaction = "SET LOCAL jit = off; SET LOCAL lock_timeout = 250; SET LOCAL statement_timeout = "
                + Math.min(backstop.toMillis(), Integer.MAX_VALUE);
    }

    @Override
    public Connection connect() throws SQLException {
        return Drivers.connect(new org.postgresql.Driver(), url, properties, SET_UP);
    }

    /** Settings that end with the transaction reach no other client of a pooler. The rollback undoes any set_config. */
    @Override
    public Transaction beginReading(Connection connection, String sql) throws SQLException {
        // The driver splits at semicolons by its own rules, so it is the one to ask.
        if (sql.contains(";")
                && connection
                                .unwrap(BaseConnection.class)
                                .createQuery(sql, false, false)
                                .query
                                .getSubqueries()
                        != null) {
            throw new SQLException("only one statement is allowed");
        }
        connection.setAutoCommit(false);
        connection.setReadOnly(true);
        Drivers.run(connection, perTransaction);
        return connection::rollback;
    }

    /** The standard way sends a catalog query, only to say "serial" for some integers. */
    @Override
    public String typeName(ResultSet result, int column) throws SQLException {
        BaseConnection connection = result.getStatement().getConnection().unwrap(BaseConnection.class);
        return String.valueOf(connection
                .getTypeInfo()
                .getPGType(result.unwrap(PgResultSet.class).getColumnOID(column)));
    }

    @Override
    public boolean isSessionLost(SQLException failure) {
        boolean serverStopping = String.valueOf(failure.getSQLState()).startsWith("57P");
        return serverStopping || Database.super.isSessionLost(failure);
    }

    @Override
    public boolean isLocked(SQLException failure) {
        return LOCK_NOT_AVAILABLE.equals(failure.getSQLState());
    }

    /** A read replica cancels a statement that holds up its replay, and asks for it to be sent again. */
    @Override
    public boolean isPassing(SQLException failure) {
        return SERIALIZATION_FAILURE.equals(failure.getSQLState());
    }
}
