package dev.belfry.engine.querying.source.jdbc;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.engine.querying.source.call.ConfiguredSource;
import dev.belfry.engine.querying.source.call.DeadlineCall;
import dev.belfry.engine.querying.source.call.Failures;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.ProblemsException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A source over a pool of JDBC connections: what may run, the deadline, the row cap and the one retry. */
public final class JdbcSource extends ConfiguredSource {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(3);

    private interface Work<T> {
        T on(Lease lease) throws SQLException;
    }

    private final Supplier<JdbcSessions> sessions;

    private @Nullable Pool pool;
    private boolean closed;

    public JdbcSource(
            SourceConfig config, Dialect dialect, Supplier<JdbcSessions> sessions, UnaryOperator<String> scrub) {
        super(config, dialect, scrub);
        this.sessions = sessions;
    }

    @Override
    public List<Column> query(String sql, long maxRows, Consumer<ResultRow> eachRow) {
        return query(sql, maxRows, eachRow, true);
    }

    @Override
    public List<Column> queryUnlessLocked(String sql, long maxRows, Consumer<ResultRow> eachRow) {
        return query(sql, maxRows, eachRow, false);
    }

    private List<Column> query(String sql, long maxRows, Consumer<ResultRow> eachRow, boolean waitsForLocks) {
        String select = oneRead(sql);
        Pool pool = pool();
        DeadlineCall<List<Column>> call = new DeadlineCall<>();
        Work<List<Column>> read = lease -> {
            try (JdbcSessions.Transaction unused = pool.sessions().beginReading(lease.connection(), select);
                    Statement statement = lease.statement()) {
                statement.setFetchSize(FETCH_ROWS);
                String resolved = pool.sessions().resolved(lease.connection(), select);
                ResultSet result = statement.executeQuery(pool.sessions().bounded(resolved, maxRows));
                return stream(call, new JdbcRows(result, pool.sessions()), maxRows, eachRow);
            } catch (SQLException e) {
                throw pool.sessions().explain(e, select);
            }
        };
        Supplier<List<Column>> work = () -> {
            while (true) {
                try {
                    return attempt(pool, call, read, true);
                } catch (SourceException e) {
                    // Each attempt has itself waited a moment for the lock.
                    if (e.kind() != Kind.LOCKED || !waitsForLocks || !call.mayRetry()) {
                        throw e;
                    }
                }
            }
        };
        return call.run(config.timeout(), work, () -> pool.late(call));
    }

    @Override
    protected void write(String sql) {
        Pool pool = pool();
        DeadlineCall<Boolean> call = new DeadlineCall<>();
        Work<Boolean> write = lease -> {
            try (Statement statement = lease.statement()) {
                return statement.execute(sql);
            }
        };
        call.run(config.timeout(), () -> attempt(pool, call, write, false), () -> pool.late(call));
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (pool != null) {
            DeadlineCall.bestEffort(CLOSE_PATIENCE, pool::close);
            pool = null;
        }
    }

    private synchronized Pool pool() {
        if (closed) {
            throw closedFailure();
        }
        if (pool == null) {
            try {
                pool = new Pool(config, sessions.get(), failures);
            } catch (ProblemsException e) {
                throw failures.unreachable(e);
            }
        }
        return pool;
    }

    private <T> T attempt(Pool pool, DeadlineCall<T> call, Work<T> work, boolean retry) {
        try (Lease lease = pool.borrow(call)) {
            try {
                return work.on(lease);
            } catch (SQLException e) {
                if (pool.sessions().isLocked(e)) {
                    throw new SourceException(Kind.LOCKED, "a table is locked");
                }
                boolean lost = !call.isAbandoned() && pool.sessions().isSessionLost(e);
                boolean again =
                        retry && call.mayRetry() && (lost || pool.sessions().isPassing(e));
                if (lost || again) {
                    lease.dropAll();
                }
                if (!again) {
                    throw failures.of(
                            lost ? Kind.UNREACHABLE : Kind.STATEMENT, lost ? "cannot use the connection: " : "", e);
                }
            }
        } catch (SQLException | RuntimeException e) {
            throw e instanceof SourceException worded ? worded : failures.of(Kind.STATEMENT, "", e);
        }
        return attempt(pool, call, work, false);
    }

    /** Stopping early abandons the call, because some drivers would read the rest of the result as it closes. */
    private static List<Column> stream(DeadlineCall<?> call, JdbcRows rows, long maxRows, Consumer<ResultRow> eachRow)
            throws SQLException {
        Runnable handOver = () -> eachRow.accept(rows.current());
        for (long count = 1; !call.isAbandoned() && rows.next(); count++) {
            if (count > maxRows) {
                throw call.abandon(Failures.tooManyRows(maxRows));
            }
            try {
                call.handOver(handOver);
            } catch (RuntimeException callersOwn) {
                throw call.abandon(callersOwn);
            }
        }
        if (call.isAbandoned()) {
            throw new CancellationException();
        }
        return rows.current().columns();
    }
}
