package dev.belfry.engine.querying.source;

import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.sql.AuthorSql;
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
final class JdbcSource implements Source {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(3);

    private interface Work<T> {
        T on(Lease lease) throws SQLException;
    }

    private final SourceConfig config;
    private final Supplier<Database> database;
    private final Failures failures;
    private @Nullable Pool pool;
    private boolean closed;

    JdbcSource(SourceConfig config, Supplier<Database> database, UnaryOperator<String> scrub) {
        this.config = config;
        this.database = database;
        this.failures = new Failures(scrub);
    }

    @Override
    public String name() {
        return config.name();
    }

    @Override
    public Dialect dialect() {
        return Dialect.of(config.syntax());
    }

    @Override
    public int connections() {
        return config.connections();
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
            try (Database.Transaction unused = pool.database().beginReading(lease.connection(), select);
                    Statement statement = lease.statement()) {
                statement.setFetchSize(Database.FETCH_ROWS);
                String resolved = pool.database().resolved(lease.connection(), select);
                ResultSet result = statement.executeQuery(pool.database().bounded(resolved, maxRows));
                return stream(call, new JdbcRow(result, pool.database(), config.syntax()), maxRows, eachRow);
            } catch (SQLException e) {
                throw pool.database().explain(e, select);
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
    public void execute(String sql) {
        if (!config.writable()) {
            throw new SourceException(Kind.STATEMENT, "source " + name() + " is not marked `writable: true`");
        }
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

    /** Rules are checked as they load. This checks what is really sent, whoever put it together. */
    private String oneRead(String sql) {
        Explain explain = dialect().explain();
        String prefix = explain != null && sql.startsWith(explain.prefix()) ? explain.prefix() : "";
        try {
            return prefix + AuthorSql.query(config.syntax(), sql.substring(prefix.length()));
        } catch (IllegalArgumentException e) {
            throw failures.of(Kind.STATEMENT, "", e);
        }
    }

    private synchronized Pool pool() {
        if (closed) {
            throw new SourceException(Kind.UNREACHABLE, "source " + name() + " is closed");
        }
        if (pool == null) {
            try {
                pool = new Pool(config, database.get(), failures);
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
                if (pool.database().isLocked(e)) {
                    throw new SourceException(Kind.LOCKED, "a table is locked");
                }
                boolean lost = !call.isAbandoned() && pool.database().isSessionLost(e);
                boolean again =
                        retry && call.mayRetry() && (lost || pool.database().isPassing(e));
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
    private static List<Column> stream(DeadlineCall<?> call, JdbcRow row, long maxRows, Consumer<ResultRow> eachRow)
            throws SQLException {
        Runnable handOver = () -> eachRow.accept(row);
        for (long rows = 1; !call.isAbandoned() && row.next(); rows++) {
            if (rows > maxRows) {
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
        return row.columns();
    }
}
