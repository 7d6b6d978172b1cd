package dev.belfry.engine.querying.source;

import dev.belfry.engine.querying.source.files.FileSource;
import dev.belfry.engine.querying.source.files.FileSources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.Deferred;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The configured sources by name. Each is made at first use, and connects at its first statement. */
public final class Sources implements AutoCloseable {
    private static final SourceConfig SCRATCH = new SourceConfig(
            "embedded",
            Syntax.DUCKDB,
            Duration.ofMinutes(1),
            4,
            false,
            List.of(),
            Deferred.of(new SourceConfig.DuckDb(Map.of(), null, Map.of())));

    private final Config config;
    private final Map<String, Source> named = new ConcurrentHashMap<>();
    private final FileSources files;
    private final Source scratch;

    /** For a command. */
    public Sources(Config config) {
        this(config, new FileSources(config, false, InstantSource.system()));
    }

    public Sources(Config config, FileSources files) {
        this.config = config;
        this.files = files;
        this.scratch = new JdbcSource(SCRATCH, () -> database(SCRATCH, Optional.empty()), config::scrub);
    }

    /** @throws IllegalArgumentException if the configuration has no such source */
    public Source get(String name) {
        SourceConfig source = config.sources().get(name);
        if (source == null) {
            throw new IllegalArgumentException("no source is called " + name);
        }
        return named.computeIfAbsent(name, unused -> open(source));
    }

    /** A source over these files alone, which needs no configuration. The caller closes it. */
    public static Source ofFiles(Map<String, SourceConfig.FileTable> tables) {
        var duckDb = new SourceConfig.DuckDb(tables, null, Map.of());
        return new JdbcSource(SCRATCH, () -> new DuckDbDatabase(duckDb, forCommand(duckDb), Path.of("")), text -> text);
    }

    public FileSources files() {
        return files;
    }

    /** An empty DuckDB that reaches no file, for judging inlined rows. It closes with the others. */
    public Source scratch() {
        return scratch;
    }

    @Override
    public void close() {
        named.values().forEach(Source::close);
        scratch.close();
    }

    private static FileSource forCommand(SourceConfig.DuckDb duckDb) {
        return new FileSource(duckDb, null, InstantSource.system());
    }

    private Source open(SourceConfig source) {
        return source.syntax() == Syntax.BIGQUERY
                ? new BigQuerySource(source, config::scrub)
                : new JdbcSource(source, () -> database(source, files.of(source.name())), config::scrub);
    }

    private Database database(SourceConfig source, Optional<FileSource> tables) {
        SourceConfig.Connection connection = source.connection().get();
        if (connection instanceof SourceConfig.DuckDb duckDb) {
            return new DuckDbDatabase(duckDb, tables.orElseGet(() -> forCommand(duckDb)), config.home());
        }
        if (connection instanceof SourceConfig.Snowflake snowflake) {
            return new SnowflakeDatabase(snowflake, Drivers.backstop(source));
        }
        SourceConfig.Jdbc jdbc = (SourceConfig.Jdbc) connection;
        return switch (source.syntax()) {
            case POSTGRES -> new PostgresDatabase(jdbc, Drivers.backstop(source));
            case MYSQL -> new MySqlDatabase(jdbc, Drivers.backstop(source));
            case TRINO -> new TrinoDatabase(jdbc, Drivers.backstop(source));
            default -> new OtherDatabase(jdbc, config.home());
        };
    }
}
