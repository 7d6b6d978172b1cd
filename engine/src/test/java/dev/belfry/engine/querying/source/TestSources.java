package dev.belfry.engine.querying.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Real sources, filled by set-up SQL. The caller closes them. */
public final class TestSources {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private TestSources() {}

    public static Source duckdb(String setUp) {
        return open(duckdbConfig("db", setUp));
    }

    public static Source postgres(String setUp) {
        return open(postgresConfig("db", setUp));
    }

    /** Puts H2's jar where an operator would put a driver. */
    public static void installH2(Path home) throws IOException, URISyntaxException {
        Path jar = Path.of(org.h2.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Files.copy(jar, Files.createDirectory(home.resolve("drivers")).resolve("h2.jar"));
    }

    public static SourceConfig duckdbConfig(String name, String setUp) {
        try {
            Path init = Files.writeString(Files.createTempFile("belfry-init", ".sql"), setUp);
            init.toFile().deleteOnExit();
            return source(
                    name, Syntax.DUCKDB, new SourceConfig.DuckDb(Map.of(), setUp.isBlank() ? null : init, Map.of()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static SourceConfig postgresConfig(String name, String setUp) {
        String url = TestPostgres.newDatabase();
        TestPostgres.execute(url, setUp);
        return source(name, Syntax.POSTGRES, jdbc(url));
    }

    public static SourceConfig.Jdbc jdbc(String url) {
        return new SourceConfig.Jdbc(new Secret(url), null, null, Map.of());
    }

    public static SourceConfig source(String name, Syntax syntax, SourceConfig.Connection connection) {
        return new SourceConfig(name, syntax, TIMEOUT, 4, false, List.of("*"), Deferred.of(connection));
    }

    /** The same source, on which {@link Source#execute} can change the rows. */
    public static SourceConfig writable(SourceConfig source) {
        return new SourceConfig(
                source.name(),
                source.syntax(),
                source.timeout(),
                source.connections(),
                true,
                source.allowedDestinations(),
                source.connection());
    }

    public static SourceConfig withTimeout(SourceConfig source, Duration timeout) {
        return new SourceConfig(
                source.name(),
                source.syntax(),
                timeout,
                source.connections(),
                source.writable(),
                source.allowedDestinations(),
                source.connection());
    }

    public static Source open(SourceConfig source) {
        return new Sources(config(Path.of("."), Set.of(), source)).get(source.name());
    }

    /** A configuration that has these sources and little else. */
    public static Config config(Path home, Set<Secret> secrets, SourceConfig... sources) {
        return new Config(
                home,
                home.resolve("rules"),
                Deferred.of(new Config.StateFolder(home.resolve("state"))),
                ZoneOffset.UTC,
                List.of(),
                null,
                Deferred.of(Config.Web.at("127.0.0.1", 0)),
                Duration.ofDays(90),
                Stream.of(sources).collect(Collectors.toMap(SourceConfig::name, source -> source)),
                Map.of(),
                Map.of(),
                List.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                null,
                secrets);
    }

    /** Every row's values. */
    public static List<List<Object>> rows(Source source, String sql) {
        List<List<Object>> rows = new ArrayList<>();
        source.query(
                sql,
                Long.MAX_VALUE,
                row -> rows.add(IntStream.range(0, row.columns().size())
                        .mapToObj(row::value)
                        .toList()));
        return rows;
    }

    /** Every row as text, with a bar between its cells. */
    public static List<String> lines(Source source, String sql) {
        List<String> lines = new ArrayList<>();
        source.query(
                sql,
                Long.MAX_VALUE,
                row -> lines.add(IntStream.range(0, row.columns().size())
                        .mapToObj(row::text)
                        .collect(Collectors.joining("|"))));
        return lines;
    }

    /** Asserts a failure of this kind, in one line that has these words. */
    public static void assertFails(Runnable statement, SourceException.Kind kind, String... words) {
        assertThatThrownBy(statement::run).isInstanceOfSatisfying(SourceException.class, failure -> {
            assertThat(failure.getMessage()).doesNotContain("\n");
            Stream.of(words).forEach(word -> assertThat(failure.getMessage()).containsIgnoringCase(word));
            assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
        });
    }
}
