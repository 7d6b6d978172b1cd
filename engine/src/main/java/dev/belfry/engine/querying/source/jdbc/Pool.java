package dev.belfry.engine.querying.source.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.call.DeadlineCall;
import dev.belfry.engine.querying.source.call.Failures;
import dev.belfry.rules.config.SourceConfig;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** HikariCP, set up to send nothing between runs, and to fail every waiting call as soon as connecting fails. */
final class Pool {
    private static final Duration IDLE = Duration.ofMinutes(2);

    /** HikariCP does not replace a dropped connection for those who were already waiting, until they ask again. */
    private static final Duration ASK_AGAIN = Duration.ofMillis(250);

    private final JdbcSessions sessions;
    private final Duration timeout;
    private final Failures failures;
    private final HikariDataSource hikari;
    private final Map<Thread, DeadlineCall<?>> waiting = new ConcurrentHashMap<>();

    Pool(SourceConfig source, JdbcSessions sessions, Failures failures) {
        this.sessions = sessions;
        this.timeout = source.timeout();
        this.failures = failures;
        HikariConfig config = new HikariConfig();
        config.setPoolName(source.name());
        config.setDataSource(new Connector(this::connect));
        config.setMaximumPoolSize(source.connections());
        config.setMinimumIdle(0);
        config.setIdleTimeout(IDLE.toMillis());
        config.setKeepaliveTime(0);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(ASK_AGAIN.toMillis());
        config.setValidationTimeout(Math.max(1000, Math.min(5000, timeout.toMillis() / 4)));
        config.setExceptionOverride(new NeverEvict());
        hikari = new HikariDataSource(config);
    }

    JdbcSessions sessions() {
        return sessions;
    }

    Lease borrow(DeadlineCall<?> call) {
        Thread thread = Thread.currentThread();
        waiting.put(thread, call);
        call.whenAbandoned(() -> stopWaiting(thread, call));
        try {
            return new Lease(hikari, await(call), call);
        } catch (SQLException e) {
            throw failures.unreachable(e);
        } finally {
            waiting.remove(thread);
            Thread.interrupted();
        }
    }

    /** Why the call got no answer in time. */
    SourceException late(DeadlineCall<?> call) {
        if (!waiting.containsValue(call)) {
            return Failures.late(SourceException.Kind.TIMEOUT, "no answer", timeout);
        }
        return isEmpty() ? silentServer() : Failures.late(SourceException.Kind.BUSY, "no free connection", timeout);
    }

    void close() throws SQLException, IOException {
        hikari.close();
        sessions.close();
    }

    private Connection await(DeadlineCall<?> call) throws SQLException {
        while (true) {
            try {
                return hikari.getConnection();
            } catch (SQLTransientConnectionException noneYet) {
                if (call.isAbandoned()) {
                    throw noneYet;
                }
            }
        }
    }

    /** HikariCP tries to connect for as long as someone waits, and a wrong password must not be tried for long. */
    private void stopWaiting(Thread thread, DeadlineCall<?> call) {
        waiting.computeIfPresent(thread, (unused, current) -> {
            if (current.equals(call)) {
                thread.interrupt();
            }
            return current;
        });
    }

    /** Has a deadline of its own, since HikariCP makes one connection at a time. */
    private Connection connect() throws SQLException {
        DeadlineCall<Connection> login = new DeadlineCall<>();
        try {
            return login.run(timeout, () -> logIn(login), this::silentServer);
        } catch (SourceException e) {
            // While other connections work, as at the server's limit, those who wait get their turn on them.
            if (isEmpty()) {
                waiting.values()
                        .forEach(call -> call.abandon(new SourceException(e.kind(), String.valueOf(e.getMessage()))));
            }
            throw new SQLException(e.getMessage());
        }
    }

    private Connection logIn(DeadlineCall<Connection> login) {
        try {
            Connection connection = sessions.connect();
            login.whenAbandoned(() -> DeadlineCall.bestEffort(timeout, connection));
            return connection;
        } catch (SQLException | RuntimeException | LinkageError e) {
            throw failures.unreachable(e);
        }
    }

    private SourceException silentServer() {
        return Failures.late(SourceException.Kind.UNREACHABLE, "cannot connect: no answer", timeout);
    }

    private boolean isEmpty() {
        return hikari.getHikariPoolMXBean().getTotalConnections() == 0;
    }

    /** A {@link Lease} drops lost sessions. HikariCP would log a stack trace for each. */
    private static final class NeverEvict implements SQLExceptionOverride {
        @java.lang.Override
        public SQLExceptionOverride.Override adjudicate(SQLException failure) {
            return SQLExceptionOverride.Override.DO_NOT_EVICT;
        }
    }
}
