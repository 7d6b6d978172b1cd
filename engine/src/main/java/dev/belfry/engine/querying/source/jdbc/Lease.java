package dev.belfry.engine.querying.source.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.engine.querying.source.call.DeadlineCall;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A connection borrowed for one call. If the call is abandoned, its statement is cancelled and the connection dropped. */
final class Lease implements AutoCloseable {
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(2);

    private final HikariDataSource pool;
    private final Connection connection;
    private final DeadlineCall<?> call;
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile @Nullable Statement statement;

    Lease(HikariDataSource pool, Connection connection, DeadlineCall<?> call) {
        this.pool = pool;
        this.connection = connection;
        this.call = call;
        call.whenAbandoned(this::cancel);
    }

    Connection connection() {
        return connection;
    }

    /** A statement that sends its SQL as written. */
    Statement statement() throws SQLException {
        Statement created = connection.createStatement();
        created.setEscapeProcessing(false);
        statement = created;
        if (call.isAbandoned()) {
            throw new SQLException("nobody waits for this statement any more");
        }
        return created;
    }

    /** Drops this connection and, since whatever ended it has likely ended them too, all the others. */
    void dropAll() {
        if (ended.compareAndSet(false, true)) {
            pool.evictConnection(connection);
            pool.getHikariPoolMXBean().softEvictConnections();
        }
    }

    @Override
    public void close() throws SQLException {
        // A cancellation may still be on its way, and must not hit the next borrower's statement.
        if (!call.isAbandoned() && ended.compareAndSet(false, true)) {
            connection.close();
        }
    }

    private void cancel() {
        if (ended.compareAndSet(false, true)) {
            Statement running = statement;
            if (running != null) {
                DeadlineCall.bestEffort(CANCEL_PATIENCE, running::cancel);
            }
            pool.evictConnection(connection);
        }
    }
}
