package dev.belfry.engine.querying.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.suggest.Suggester;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SQL that reads history, on MySQL's dialect and the standard one. Their own tests use DuckDB and PostgreSQL. */
class HistoryOnOtherDialectsTest {
    private static final Instant AT = Instant.parse("2024-03-12T12:20:00Z");

    /** One row at noon on each of 1 to 12 March, and three on the 11th. New York's clocks change on the 10th. */
    private static final String RUNS = IntStream.concat(IntStream.rangeClosed(1, 12), IntStream.of(11, 11))
            .mapToObj("('load', TIMESTAMP '2024-03-%1$02d 12:00:00', DATE '2024-03-%1$02d')"::formatted)
            .collect(Collectors.joining(
                    ", ",
                    "CREATE TABLE runs(job VARCHAR(9), ended TIMESTAMP(6), ended_on DATE); INSERT INTO runs VALUES ",
                    ""));

    private static final String RULES = """
            defaults: {who: oncall, timezone: America/New_York, which: {table: runs, time: ended, by: job}}
            monitors:
              - {name: by-time, what: {measure: count(*), per: 1d, baseline: 30d}}
              - {name: by-date, which: {time: ended_on}, what: {measure: count(*), per: 1d, baseline: 30d}}
              - {name: slo, what: {slo: {freshness: 23h, objective: 99%}}}
            """;

    @TempDir
    Path home;

    @Test
    void onMariaDb() throws Exception {
        try (TestMariaDb server = new TestMariaDb(home)) {
            server.execute(RUNS.replace("TIMESTAMP(6)", "DATETIME(6)"));
            assertJudged("type: mysql, url: '" + server.url() + "'");
        }
    }

    @Test
    void onH2() throws Exception {
        TestSources.installH2(home);
        String url = "jdbc:h2:" + home.resolve("app");
        try (var connection = new org.h2.Driver().connect(url, new Properties());
                var statement = connection.createStatement()) {
            statement.execute(RUNS);
        }
        assertJudged("type: jdbc, dialect: ansi, url: '" + url + "'");
    }

    private void assertJudged(String source) throws IOException {
        Path file = Files.writeString(
                home.resolve("belfry.yaml"), "sources: {db: {" + source + "}}\ndestinations: {oncall: {type: log}}");
        Config config = ConfigReader.read(file, name -> null);
        try (Sources sources = new Sources(config)) {
            List<Evaluation> evaluations = new Evaluator(sources, new JavaPredicates(home))
                    .evaluate(TestRules.of(config, RULES).monitors(), AT, id -> Memory.EMPTY);
            assertThat(evaluations)
                    .map(each -> each instanceof Evaluation.Judged judged
                            ? judged.verdicts().get(0).evidence().get().message()
                            : ((Evaluation.Failed) each).cause())
                    .containsExactly(
                            "HIGH: count(*) for 2024-03-11 is 3, 300% of the 30d mean of 1",
                            "HIGH: count(*) for 2024-03-11 is 3, 300% of the 30d mean of 1",
                            "budget spent on 2024-03-12: data was 23h or more old for 60 minutes, of a budget of 14.4;"
                                    + " 88.02% fresh so far (objective 99%), 1 late run");
            Suggester.Request request = new Suggester.Request("runs", null, List.of(), Duration.ofDays(28), AT);
            assertThat(Suggester.ruleFile(config, sources.get("db"), request))
                    .containsIgnoringCase("by: [job]")
                    .contains("14 rows", "at least every 1d", "freshness: 30h");
        }
    }
}
