package dev.belfry.engine.querying.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.TestMariaDb;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.source.TestTrino;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.config.ConfigReader;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of the real databases with some tables in it, and rules that read it. */
public final class TestDatabase implements AutoCloseable {
    public final Warehouse warehouse;

    private final @Nullable TestMariaDb server;
    private final Config rulesConfig;

    /** @param setUp in which INSTANT stands for the type of a time with a zone, and times are in UTC */
    public TestDatabase(Syntax syntax, Path folder, String setUp) throws Exception {
        server = syntax == Syntax.MYSQL ? new TestMariaDb(folder) : null;
        SourceConfig source;
        if (server != null) {
            server.execute("set time_zone = '+00:00';" + setUp.replace("INSTANT", "timestamp null"));
            source = server.source("db");
        } else if (syntax == Syntax.TRINO) {
            assumeTrue(TestTrino.isRunning());
            source = TestTrino.config("db", "memory", TestTrino.respelled(setUp.replace("INSTANT", "timestamptz")));
        } else {
            String sql = "set timezone = 'UTC';" + setUp.replace("INSTANT", "timestamptz");
            source = syntax == Syntax.DUCKDB
                    ? TestSources.duckdbConfig("db", sql)
                    : TestSources.postgresConfig("db", sql);
        }
        warehouse = new Warehouse(source);
        String type = switch (syntax) {
            case DUCKDB -> "duckdb";
            case MYSQL -> "mysql, url: 'jdbc:mysql://127.0.0.1/unused'";
            case TRINO -> "trino, url: 'jdbc:trino://127.0.0.1/unused'";
            default -> "postgres, url: 'jdbc:postgresql://127.0.0.1/unused'";
        };
        rulesConfig = ConfigReader.read(
                Files.writeString(
                        folder.resolve("belfry.yaml"),
                        "sources: {db: {type: " + type + "}}\ndestinations: {a: {type: log}}"),
                name -> null);
    }

    /** Each is one monitor's keys in YAML's flow style, without {@code name} and {@code who}. */
    public List<Monitor> monitors(List<String> rules) {
        String yaml = IntStream.range(0, rules.size())
                .mapToObj(i -> "  - {name: m" + i + ", who: a, " + rules.get(i) + "}\n")
                .collect(Collectors.joining("", "monitors:\n", ""));
        return TestRules.of(rulesConfig, yaml).monitors();
    }

    /** Each verdict's key, status and value, by the name of its monitor. */
    public static Map<String, List<String>> results(Readings readings, List<Monitor> monitors, Instant at) {
        Map<String, List<String>> results = new TreeMap<>();
        for (Evaluation evaluation : new Evaluator(readings).evaluate(monitors, at, id -> Memory.EMPTY)) {
            assertThat(evaluation).isInstanceOf(Evaluation.Judged.class);
            results.put(
                    evaluation.monitor().name(),
                    ((Evaluation.Judged) evaluation)
                            .verdicts().stream()
                                    .map(verdict -> (verdict.key() + " " + verdict.status() + " "
                                                    + ResultRow.spell(verdict.value()))
                                            .strip())
                                    .sorted()
                                    .toList());
        }
        return results;
    }

    @Override
    public void close() {
        warehouse.close();
        if (server != null) {
            server.close();
        }
    }
}
