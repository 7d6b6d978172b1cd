package dev.belfry.engine.querying.plan.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadAheadTest {
    @Test
    void readsAMonthOfEveryFiveMinutesInAFewStatements(@TempDir Path home) throws IOException {
        Config config = ConfigReader.read(
                Files.writeString(
                        home.resolve("belfry.yaml"), "sources: {db: {type: duckdb}}\ndestinations: {a: {type: log}}"),
                name -> null);
        Instant from = Instant.parse("2024-03-01T00:00:00Z");
        Instant to = from.plus(Duration.ofDays(30));
        try (Warehouse db = new Warehouse(Warehouse.Kind.DUCKDB, """
                create table t as select timestamptz '2024-02-20 00:00:00+00' + to_minutes(7 * i) as ts, i % 3 as k, i % 10 as n from range(9000) r(i)""")) {
            for (String what : List.of(
                    "freshness: 1h",
                    "measure: avg(n), window: 1d, above: 5",
                    "sql: n > 8, window: 1h",
                    "sql: n > 8, window: 1h, latest: true",
                    "java: 'row.number(\"n\") > 8', window: 1h",
                    "deadline: '07:00'")) {
                List<Monitor> monitors = TestRules.of(
                                config,
                                "monitors: {name: m, which: {table: t, time: ts, by: [k]}, what: {" + what
                                        + "}, every: 5m, who: [a]}")
                        .monitors();
                AtomicInteger statements = new AtomicInteger();
                Statement.Runner counting = (source, statement, eachRow) -> {
                    statements.incrementAndGet();
                    return Statement.Runner.REAL.run(source, statement, eachRow);
                };
                Evaluator evaluator = new Evaluator(
                        new Readings(db.sources, Readers.replaying(db.java, new ReadAhead(to, 1)), counting));
                for (Instant at = from; !at.isAfter(to); at = at.plusSeconds(300)) {
                    assertThat(evaluator.evaluate(monitors, at, id -> Memory.EMPTY))
                            .singleElement()
                            .isInstanceOf(Evaluation.Judged.class);
                }

                // A deadline also looks for silent keys once a day.
                assertThat(statements.get()).as(what).isLessThan(what.startsWith("deadline") ? 40 : 10);
            }
        }
    }
}
