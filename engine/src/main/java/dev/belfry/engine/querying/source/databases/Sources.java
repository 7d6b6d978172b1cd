package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.files.FileSources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.environment.Deferred;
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
        this.scratch = ofFiles(Map.of());
    }

    /** @throws IllegalArgumentException if the configuration has no such source */
    public Source get(String name) {
        SourceConfig source = config.sources().get(name);
        if (source == null) {
            throw new IllegalArgumentException("no source is called " + name);
        }
        return named.computeIfAbsent(
                name,
                unused ->
                        Databases.of(source.syntax()).open(source, new Host(config.home(), files::of, config::scrub)));
    }

    /** A source over these files alone, which needs no configuration. The caller closes it. */
    public static Source ofFiles(Map<String, SourceConfig.FileTable> tables) {
        var source = new SourceConfig(
                "embedded",
                Syntax.DUCKDB,
                Duration.ofMinutes(1),
                4,
                false,
                List.of(),
                Deferred.of(new SourceConfig.DuckDb(tables, null, Map.of())));
        return new DuckDb().open(source, new Host(Path.of(""), name -> Optional.empty(), text -> text));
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
}
