package dev.belfry.engine.querying.suggest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import dev.belfry.rules.read.config.ConfigReader;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables of several shapes. What is suggested is read as a rule file, and evaluated over the history it came from. */
class SuggesterTest {
    private static final Instant NOW = Instant.parse("2024-03-01T00:30:00Z");
    /** 28 days, with a time {@code t} and a count {@code i} for each hour; the last is half an hour before now. */
    private static final String HOURS =
            "(SELECT i, TIMESTAMP '2024-02-02 00:00:00' + i * INTERVAL '1 hour' AS t FROM generate_series(1, 672) g(i)) h";

    private static final String RUNS = """
            CREATE TABLE runs AS SELECT i AS run_id, t - INTERVAL '5 minutes' AS started_at, t AS finished_at, tenant,
              job, 'SUCCEEDED' AS status, 100 + i %% 41 AS duration_s
            FROM %s, (VALUES ('acme'), ('globex')) a(tenant), (VALUES ('ingest'), ('report')) b(job)
            WHERE job = 'ingest' OR i %% 24 = 0;
            """.formatted(HOURS);

    @Nested
    class OnDuckDb extends Shapes {
        @Override
        SourceConfig source(String setUp) {
            return TestSources.duckdbConfig("db", setUp);
        }
    }

    @Nested
    class OnPostgres extends Shapes {
        @Override
        SourceConfig source(String setUp) {
            return TestSources.postgresConfig("db", setUp);
        }
    }

    abstract static class Shapes {
        @TempDir
        Path home;

        private Sources sources;
        private Config config;
        private String yaml;

        abstract SourceConfig source(String setUp);

        @AfterEach
        void close() {
            sources.close();
        }

        @Test
        void jobsOfDifferentPaceGetLimitsOfTheirOwn() throws IOException {
            given(RUNS).suggest("runs");

            assertThat(yaml)
                    .contains("time: finished_at", "by: [job, tenant]", "who: [team]")
                    .containsSubsequence("job = 'ingest'", "freshness: 2h", "job = 'report'", "freshness: 30h")
                    .containsSubsequence("None looks like a failure", "sql: not (status = 'SUCCEEDED')")
                    .containsSubsequence("at least 50 rows", "below: 25", "at most 140", "above: 280")
                    .doesNotContain("max(run_id)");
            assertQuiet();
            assertThat(alerting(NOW.plus(Duration.ofHours(3)))).containsExactly("runs-ingest-late");
        }

        @Test
        void anIncidentDoesNotRaiseTheLimitThatShouldCatchIt() throws IOException {
            given(RUNS + """
                    DELETE FROM runs WHERE tenant = 'acme' AND job = 'ingest' AND run_id BETWEEN 590 AND 600;
                    UPDATE runs SET duration_s = 9000, status = 'FAILED' WHERE run_id = 600 AND job = 'ingest';
                    """).suggest("runs");

            assertThat(yaml).contains("above: 280", "except on 1 day", "taken for an incident");
            assertThat(alerting(NOW.minus(Duration.ofDays(3))))
                    .containsExactlyInAnyOrder("runs-ingest-late", "runs-failed", "runs-duration-s-high");
        }

        @Test
        void aJobThatRanOnceIsNotWaitedFor() throws IOException {
            given(RUNS + "INSERT INTO runs SELECT run_id, started_at, finished_at, tenant, 'backfill', status, 1"
                            + " FROM runs WHERE run_id = 601")
                    .suggest("runs");

            assertThat(yaml).contains("irregularly: 1 value of job").doesNotContain("backfill");
            assertQuiet();
        }

        @Test
        void routineFailuresAndNullsAreJudgedByTheirShare() throws IOException {
            given("""
                    CREATE TABLE hits AS SELECT CAST(t - n * INTERVAL '2 minutes' AS TIMESTAMPTZ) AS ts,
                      CASE WHEN n = 7 THEN 503 ELSE 200 END AS status, CASE WHEN n <> 3 THEN 'x' END AS agent
                    FROM %s, generate_series(0, 24) m(n)
                    """.formatted(HOURS)).suggest("hits");

            assertThat(yaml)
                    .contains(
                            "freshness: 30m", "status >= 500", "up to 4% of a day's rows", "above: 8", "max_percent: 8")
                    .doesNotContain("zone:", "by:");
            assertQuiet();
        }

        @Test
        void weekendsWithoutRowsAreHealthy() throws IOException {
            given("""
                    CREATE TABLE files AS SELECT CAST(t AS DATE) AS file_date, vendor, 1000 + i AS records
                    FROM %s, (VALUES ('a'), ('b'), ('c')) v(vendor) WHERE i %% 24 = 1 AND EXTRACT(ISODOW FROM t) < 6
                    """.formatted(HOURS)).suggest("files");

            assertThat(yaml).contains("lag: 2d", "by: [vendor]", "freshness: learned", "window: 7d");
            assertQuiet();
        }

        @Test
        void aTableThatRestsAtNightAndAtWeekendsGetsMonitorsThatLearn() throws IOException {
            given("""
                    CREATE TABLE tickets AS SELECT t - n * INTERVAL '1 minute' AS created_at FROM %s, generate_series(1, 20) m(n)
                    WHERE EXTRACT(ISODOW FROM t) < 6 AND EXTRACT(HOUR FROM t) BETWEEN 9 AND 17
                    """.formatted(HOURS)).suggest("tickets");

            assertThat(yaml).contains("freshness: learned", "anomaly: both").doesNotContain("below:");
            assertQuiet();
            assertThat(alerting(Instant.parse("2024-03-01T13:00:00Z"))).containsExactly("tickets-late");
        }

        @Test
        void aTableWithoutTimeGetsADailyCount() throws IOException {
            given("CREATE TABLE prices AS SELECT 1 AS n, 'x' AS word").suggest("prices");

            assertThat(yaml).contains("measure: count(*)", "anomaly: both").doesNotContain("time:");
            assertQuiet();
        }

        @Test
        void oddNamesAndValuesStayNamesAndValues() throws IOException {
            given("""
                    CREATE TABLE "Odd: #1" AS SELECT t AS "End Time", job AS "Job, [name]", i %% 5 AS "order",
                      CASE WHEN i = 1 THEN 'it''s failed: #1' || chr(10) || '- x \\' WHEN i = 2 THEN 'failed ${x}'
                        ELSE 'OK' END AS "run ""status\""", 1 AS "a.b'c", 1 AS "${y}"
                    FROM %s, (VALUES ('o''hara: #'), (NULL), ('${z}'), ('b'), ('c'), ('d'), ('e'), ('f'), ('g'), ('h'), ('i')) v(job)
                    """.formatted(HOURS)).suggest("\"Odd: #1\"");

            assertThat(yaml).contains("by: ['\"Job, [name]\"']");
            assertQuiet();
            assertThat(alerting(Instant.parse("2024-02-02T01:30:00Z"))).contains("odd-1-failed");
        }

        @Test
        void theAuthorMayChooseTheTimeAndTheKeys() throws IOException {
            given(RUNS)
                    .suggest(new Suggester.Request("runs", "STARTED_AT", List.of("tenant"), Duration.ofDays(7), NOW));

            assertThat(yaml).contains("time: started_at", "by: [tenant]", "name: runs-late", "over the 7d");
            assertThatThrownBy(
                            () -> suggest(new Suggester.Request("runs", "tenat", List.of(), Duration.ofDays(7), NOW)))
                    .hasMessage("unknown column \"tenat\"; try \"tenant\"");
        }

        @Test
        void aTableThatGivesNothingToGoBySaysWhy() throws IOException {
            given("""
                    CREATE TABLE no_rows (at_time TIMESTAMP);
                    CREATE TABLE one_row AS SELECT TIMESTAMP '2024-02-01 00:00:00' AS ended;
                    CREATE TABLE to_come AS SELECT TIMESTAMP '2030-01-01 00:00:00' AS ended;
                    """);

            assertThatThrownBy(() -> suggest("no_rows")).hasMessageStartingWith("no_rows is empty");
            assertThatThrownBy(() -> suggest("one_row")).hasMessageContaining("too little history");
            assertThatThrownBy(() -> suggest("to_come")).hasMessageContaining("no row with a past time in ended");
            assertThatThrownBy(() -> suggest("absent")).hasMessageContainingAll("absent", "does not exist");
        }

        private Shapes given(String setUp) throws IOException {
            sources = new Sources(TestSources.config(home, Set.of(), source(setUp)));
            String type = sources.get("db").dialect().syntax() == Syntax.DUCKDB
                    ? "duckdb"
                    : "postgres, url: 'jdbc:postgresql://127.0.0.1/unused'";
            config = ConfigReader.read(
                    Files.writeString(home.resolve("belfry.yaml"), """
                    operators: [ops]
                    sources: {db: {type: %s, allowed_destinations: [ops, pager, team]}}
                    destinations:
                      {barred: {type: log}, ops: {type: log}, pager: {type: pagerduty, routing_key: "${KEY}"}, team: {type: log}}
                    """.formatted(type)), name -> null);
            return this;
        }

        private void suggest(String table) {
            suggest(new Suggester.Request(table, null, List.of(), Duration.ofDays(28), NOW));
        }

        private void suggest(Suggester.Request request) {
            yaml = Suggester.ruleFile(config, sources.get("db"), request);
            assertThat(new RuleReader(config)
                            .read(RuleFiles.of(Map.of("a.yaml", yaml)), Map.of())
                            .problems())
                    .as(yaml)
                    .isEmpty();
        }

        /** At times of day and days of the week that differ. */
        private void assertQuiet() {
            for (int hoursAgo = 0; hoursAgo < 170; hoursAgo += 17) {
                assertThat(alerting(NOW.minus(Duration.ofHours(hoursAgo))))
                        .as("%d hours ago:%n%s", hoursAgo, yaml)
                        .isEmpty();
            }
        }

        private List<String> alerting(Instant at) {
            List<Evaluation> evaluations = new Evaluator(sources, new JavaPredicates(home))
                    .evaluate(TestRules.of(config, yaml).monitors(), at, id -> Memory.EMPTY);
            assertThat(evaluations).as(yaml).hasOnlyElementsOfType(Evaluation.Judged.class);
            return evaluations.stream()
                    .map(Evaluation.Judged.class::cast)
                    .filter(judged -> judged.verdicts().stream().anyMatch(verdict -> verdict.severity() != null))
                    .map(judged -> judged.monitor().id().name())
                    .toList();
        }
    }
}
