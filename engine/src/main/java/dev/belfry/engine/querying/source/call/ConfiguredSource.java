package dev.belfry.engine.querying.source.call;

import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.Explain;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.AuthorSql;
import java.util.function.UnaryOperator;

/** What every source does alike, given its entry in {@code belfry.yaml}. */
public abstract class ConfiguredSource implements Source {
    /** Rows for each round trip of a streamed result. */
    public static final int FETCH_ROWS = 10_000;

    protected final SourceConfig config;
    protected final Failures failures;
    private final Dialect dialect;

    protected ConfiguredSource(SourceConfig config, Dialect dialect, UnaryOperator<String> scrub) {
        this.config = config;
        this.dialect = dialect;
        this.failures = new Failures(scrub);
    }

    @Override
    public String name() {
        return config.name();
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public int connections() {
        return config.connections();
    }

    @Override
    public final void execute(String sql) {
        if (!config.writable()) {
            throw new SourceException(Kind.STATEMENT, "source " + name() + " is not marked `writable: true`");
        }
        write(sql);
    }

    protected abstract void write(String sql);

    /** Rules are checked as they load. This checks what is really sent, whoever put it together. */
    protected final String oneRead(String sql) {
        Explain explain = dialect.explain();
        String prefix = explain != null && sql.startsWith(explain.prefix()) ? explain.prefix() : "";
        try {
            return prefix + AuthorSql.query(config.syntax(), sql.substring(prefix.length()));
        } catch (IllegalArgumentException e) {
            throw failures.of(Kind.STATEMENT, "", e);
        }
    }

    protected final SourceException closedFailure() {
        return new SourceException(Kind.UNREACHABLE, "source " + name() + " is closed");
    }
}
