package dev.belfry.engine.querying.plan.session;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.sql.QueryTimes;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One evaluation's use of one source. Once the source is found to be down, nothing more is sent. */
public final class Session {
    private static final int MAX_TIMEOUTS = 8;
    private static final int MAX_SHOWN = 10_000;
    private static final Duration TRUSTED = Duration.ofHours(1);

    /** The result of an author's own statement, as text. */
    public record TextRows(List<Column> columns, List<List<@Nullable String>> rows) {}

    private record Filled(
            Which.From from, Span span, @Nullable TimeColumn time) {}

    private final Source source;
    private final Statement.Runner runner;
    private final Instant at;

    private final @Nullable Session showSession;
    private final TableFacts facts;
    private final SourceCache cache;
    private final Map<Filled, String> queries = new ConcurrentHashMap<>();
    private final OncePerKey<String, String> shown = new OncePerKey<>();
    private final OncePerKey<String, TextRows> listed = new OncePerKey<>();
    private final AtomicInteger timeouts = new AtomicInteger();
    private volatile @Nullable SourceException down;

    /**
     * @param showSession for a SHOW, the session of the real source, since this one is then the embedded database that
     *     judges the rows
     */
    public Session(
            Source source, Statement.Runner runner, Instant at, SourceCache cache, @Nullable Session showSession) {
        this.source = source;
        this.runner = runner;
        this.at = at;
        this.cache = cache;

        this.showSession = showSession;
        this.facts = new TableFacts(this, cache.tables());
    }

    /** One for an earlier evaluation, in which SQL that reads the clock gets that instant. */
    public Session asOf(Instant earlier) {
        return new Session(source, runner.asOf(earlier), earlier, cache, showSession);
    }

    public Dialect dialect() {
        return source.dialect();
    }

    public Instant at() {
        return at;
    }

    /** Whether what was learned at another evaluation time may still be relied on. */
    public boolean trusts(Instant learned) {
        return Math.abs(at.getEpochSecond() - learned.getEpochSecond()) < TRUSTED.toSeconds();
    }

    public TableFacts facts() {
        return facts;
    }

    public SourceCache cache() {
        return cache;
    }

    /**
     * Whether the failure may be due to only some monitors of a statement, and more statements may still be sent to
     * find out.
     */
    public boolean isWorthSplitting(RuntimeException failure) {
        return !SourceException.is(failure, SourceException.Kind.UNREACHABLE) && !hasGivenUp();
    }

    /** So many statements in a row have timed out that the rest must wait for the next evaluation. */
    public boolean hasGivenUp() {
        return timeouts.get() >= MAX_TIMEOUTS;
    }

    /** Half of the pool, since other schedules share it. */
    public int parallelism() {
        return Math.max(1, source.connections() / 2);
    }

    /** @param time the column whose type and zone the query's variables must match; null for instants */
    public String from(Monitor monitor, Span span, @Nullable TimeColumn time) {
        Which.From from = monitor.which().from();
        if (from instanceof Which.Table table) {
            return table.sql();
        }
        String select = from instanceof Which.Query query
                ? queries.computeIfAbsent(
                        new Filled(from, span, time), unused -> QueryTimes.fill(query.sql(), span, at, time, dialect()))
                : shown.get(((Which.Show) from).sql(), show -> inline(show, monitor));
        return "(" + select + ") belfry_rows";
    }

    /** Runs an author's own statement on the monitor's source. Monitors that share it share one run. */
    public TextRows list(String sql, Monitor monitor) {
        if (showSession != null) {
            return showSession.list(sql, monitor);
        }
        return listed.get(sql, unused -> {
            List<List<@Nullable String>> rows = new ArrayList<>();
            KeyMemory keyMemory = new KeyMemory();
            List<Column> columns =
                    send(new Statement(sql, WatchedKeys.MAX_KEYS, Statement.Purpose.READ, List.of(monitor)), row -> {
                        List<@Nullable String> key =
                                Sql.texts(row, 0, row.columns().size());
                        keyMemory.add(key);
                        rows.add(key);
                    });
            return new TextRows(columns, rows);
        });
    }

    public List<Column> send(Statement statement, Consumer<ResultRow> eachRow) {
        if (down != null) {
            throw down;
        }
        if (hasGivenUp()) {
            throw new SourceException(
                    SourceException.Kind.TIMEOUT,
                    "not tried, since " + MAX_TIMEOUTS + " other statements in a row timed out");
        }
        try {
            List<Column> columns = runner.run(source, statement, eachRow);
            timeouts.set(0);
            return columns;
        } catch (SourceException e) {
            throw switch (e.kind()) {
                case STATEMENT, LOCKED -> e;
                case UNREACHABLE -> markDown(e.getMessage());
                case TIMEOUT, BUSY -> timeoutOrDown(e);
            };
        }
    }

    /** A timeout counts against the monitor, unless the source cannot answer a trivial statement either. */
    private SourceException timeoutOrDown(SourceException timeout) {
        try {
            if (down == null) {
                List<Column> one = List.of(new Column("n", "integer", Column.Kind.DECIMAL));
                source.query(dialect().inlineRows(one, List.of()), 1, row -> {});
            }
        } catch (SourceException e) {
            // A healthy source can be busy, if slow statements hold all its connections.
            if (e.kind() != SourceException.Kind.BUSY) {
                markDown(e.getMessage());
            }
        }
        timeouts.incrementAndGet();
        return Objects.requireNonNullElse(down, timeout);
    }

    private SourceException markDown(@Nullable String cause) {
        SourceException failure = new SourceException(SourceException.Kind.UNREACHABLE, String.valueOf(cause));
        down = failure;
        return failure;
    }

    private String inline(String show, Monitor monitor) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        List<Column> columns = Objects.requireNonNull(showSession)
                .send(
                        new Statement(show, MAX_SHOWN, Statement.Purpose.SHOW, List.of(monitor)),
                        row -> rows.add(Sql.values(row, 0, row.columns().size())));
        // Snowflake cuts a SHOW short without saying so.
        if (rows.size() == MAX_SHOWN) {
            throw new IllegalArgumentException("SHOW gives 10,000 rows, which is its limit; narrow it with IN or LIKE");
        }
        return dialect().inlineRows(columns, rows);
    }
}
