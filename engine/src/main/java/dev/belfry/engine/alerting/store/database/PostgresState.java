package dev.belfry.engine.alerting.store.database;

import dev.belfry.engine.support.DaemonThreads;
import dev.belfry.rules.config.Config;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** The state that the nodes of a cluster share. */
public final class PostgresState implements StateDatabase {
    private static final int CONNECTIONS = 16;
    private static final int SIGN_OF_LIFE_SECONDS = 2;
    private static final int SILENT_SERVER_SECONDS = 60;
    // A node that is paused in a transaction loses its locks, so that the others go on. Sequential scans are off since
    // a table can grow a thousandfold within one transaction, after its statements were planned.
    private static final String SESSION = "-c idle_in_transaction_session_timeout=8s -c enable_seqscan=off -c jit=off";

    // A thread for each connection, since a sign of life waits while its connection runs a statement.
    private static final ScheduledExecutorService TIMERS =
            Executors.newScheduledThreadPool(CONNECTIONS, new DaemonThreads("state"));
    private final Connections connections;

    private PostgresState(Connections connections) {
        this.connections = connections;
    }

    static PostgresState open(Config.StateServer server) {
        PGSimpleDataSource source = source(server);
        String place = "PostgreSQL database " + source.getDatabaseName();
        Migrations.POSTGRES.apply(source, place);
        source.setOptions(SESSION + " " + Objects.requireNonNullElse(source.getOptions(), ""));
        source.setSocketTimeout(SILENT_SERVER_SECONDS);
        return new PostgresState(new Connections(source, CONNECTIONS, place));
    }

    public static PGSimpleDataSource source(Config.StateServer server) {
        if (Driver.parseURL(server.url().reveal(), null) == null) {
            throw new StoreException("the `url` of `state` must look like jdbc:postgresql://HOST:5432/DATABASE");
        }
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(server.url().reveal());
        source.setApplicationName("belfry");
        source.setTcpKeepAlive(true);
        source.setLogServerErrorDetail(false);
        if (server.user() != null) {
            source.setUser(server.user());
        }
        if (server.password() != null) {
            source.setPassword(server.password().reveal());
        }
        return source;
    }

    @Override
    public <T> T write(Function<Handle, T> work) {
        return connections.transact("write", handle -> keepingAlive(handle, work));
    }

    /** The server ends a transaction that is idle for long. A busy node shows it that it lives; a paused one cannot. */
    private static <T> T keepingAlive(Handle handle, Function<Handle, T> work) {
        var sign = new SignOfLife(handle.getConnection());
        Future<?> timer =
                TIMERS.scheduleWithFixedDelay(sign::give, SIGN_OF_LIFE_SECONDS, SIGN_OF_LIFE_SECONDS, TimeUnit.SECONDS);
        try {
            return work.apply(handle);
        } finally {
            timer.cancel(false);
            sign.stop();
        }
    }

    private static final class SignOfLife {
        private final Connection connection;
        private boolean stopped;

        SignOfLife(Connection connection) {
            this.connection = connection;
        }

        synchronized void give() {
            if (!stopped) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute("select 1");
                } catch (SQLException ignored) {
                    // The transaction's own next statement will fail too, and say why.
                }
            }
        }

        synchronized void stop() {
            stopped = true;
        }
    }

    @Override
    public <T> T read(Function<Handle, T> work) {
        return connections.transact("read", handle -> keepingAlive(handle, work));
    }

    @Override
    public void lock(Handle handle, String name) {
        handle.execute("select pg_advisory_xact_lock(hashtextextended(?, 0))", name);
    }

    @Override
    public Optional<DataSource> cluster() {
        return Optional.of(connections.pool());
    }

    @Override
    public void close() {
        connections.close();
    }
}
