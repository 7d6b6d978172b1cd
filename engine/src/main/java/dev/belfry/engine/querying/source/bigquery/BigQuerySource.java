package dev.belfry.engine.querying.source.bigquery;

import com.google.api.services.bigquery.Bigquery;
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
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** BigQuery, through its REST API. */
public final class BigQuerySource extends ConfiguredSource {
    /** The on-demand price in the US multi-region. */
    private static final BigDecimal DOLLARS_PER_TB = new BigDecimal("6.25");

    private static final String NO_ROWS = "WHERE 1 = 0";
    private static final Pattern COUNT = Pattern.compile("SELECT COUNT\\(\\*\\) FROM (`[^`]+`\\.?)+");
    private static final Pattern NEEDS_FILTER =
            Pattern.compile("without a filter over column\\(s\\) (?:'\\w+', )*'(\\w+)'");

    /** Requests to the API. */
    public interface Requests<T> {
        T send(Bigquery api) throws IOException;
    }

    private final Semaphore slots;
    private @Nullable Bigquery api;
    private volatile boolean closed;

    public BigQuerySource(SourceConfig config, Dialect dialect, UnaryOperator<String> scrub) {
        super(config, dialect, scrub);
        this.slots = new Semaphore(config.connections(), true);
    }

    /** What these bytes cost on demand, to the cent. */
    public static BigDecimal dollars(long bytesBilled) {
        return BigDecimal.valueOf(bytesBilled)
                .multiply(DOLLARS_PER_TB)
                .divide(BigDecimal.valueOf(1L << 40), 2, RoundingMode.HALF_UP);
    }

    public SourceConfig.BigQuery settings() {
        try {
            return (SourceConfig.BigQuery) config.connection().get();
        } catch (ProblemsException e) {
            throw failures.unreachable(e);
        }
    }

    @Override
    public List<Column> query(String sql, long maxRows, Consumer<ResultRow> eachRow) {
        return withPartitionFilter(oneRead(sql), select -> run(select, maxRows, eachRow));
    }

    /** The bytes that a statement would read, from a dry run. */
    public long bytesRead(String sql) {
        return withPartitionFilter(
                oneRead(sql), select -> ask(client -> job(client, select).dryRun()));
    }

    @Override
    protected void write(String sql) {
        run(sql, Long.MAX_VALUE, row -> {});
    }

    /** Sends requests that run no job, under the source's deadline. */
    public <T> T ask(Requests<T> requests) {
        return inTime(new DeadlineCall<>(), requests);
    }

    @Override
    public void close() {
        closed = true;
    }

    private List<Column> run(String sql, long maxRows, Consumer<ResultRow> eachRow) {
        DeadlineCall<List<Column>> call = new DeadlineCall<>();
        return inTime(call, client -> {
            slots.acquireUninterruptibly();
            try {
                if (call.isAbandoned()) {
                    throw new CancellationException();
                }
                return job(client, sql).run(call, maxRows, eachRow);
            } finally {
                slots.release();
            }
        });
    }

    /**
     * A table that requires a partition filter wants one even to give no rows, or to be counted, and its refusal names
     * the column. Any other statement stays refused.
     */
    private static <T> T withPartitionFilter(String select, Function<String, T> send) {
        try {
            return send.apply(select);
        } catch (SourceException e) {
            Matcher refusal = NEEDS_FILTER.matcher(String.valueOf(e.getMessage()));
            if (!refusal.find()) {
                throw e;
            }
            String column = Syntax.BIGQUERY.quote(refusal.group(1));
            if (select.endsWith(NO_ROWS)) {
                return send.apply(select.substring(0, select.length() - NO_ROWS.length())
                        + "WHERE %1$s IS NULL AND %1$s IS NOT NULL".formatted(column));
            } else if (COUNT.matcher(select).matches()) {
                return send.apply(select + " WHERE %1$s IS NULL OR %1$s IS NOT NULL".formatted(column));
            }
            throw e;
        }
    }

    private <T> T inTime(DeadlineCall<T> call, Requests<T> requests) {
        Duration timeout = config.timeout();
        return call.run(
                timeout,
                () -> {
                    try {
                        return requests.send(api());
                    } catch (IOException e) {
                        throw BigQueryApi.failure(e, failures);
                    }
                },
                () -> Failures.late(Kind.TIMEOUT, "no answer", timeout));
    }

    private BigQueryJob job(Bigquery client, String sql) {
        return new BigQueryJob(client, settings(), config.backstop(), failures, sql);
    }

    private synchronized Bigquery api() throws IOException {
        if (closed) {
            throw closedFailure();
        }
        if (api == null) {
            api = BigQueryApi.client(settings());
        }
        return api;
    }
}
