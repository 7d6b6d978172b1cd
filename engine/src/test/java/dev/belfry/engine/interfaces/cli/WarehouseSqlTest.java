package dev.belfry.engine.interfaces.cli;

import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.estimate.DryRun;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.evaluate.OneRun;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.source.TestSnowflake;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.config.ConfigReader;
import dev.belfry.rules.read.template.Packs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends the packs, cost and every criterion through the real Snowflake driver to a stand-in that runs no SQL. The SQL,
 * and BigQuery's, is left under {@code target/sql} for {@code .ci/parse-sql}.
 */
class WarehouseSqlTest {
    private static final Path PACKS = Path.of("src/test/resources/snowflake-packs");
    private static final String CRITERIA = """
            defaults:
              which: {table: ops.runs, time: finished, where: "job <> 'test'", by: [tenant]}
              who: oncall
              show: [job]
            monitors:
              - {name: freshness, what: {freshness: 1h}}
              - {name: measure, what: {measure: avg(seconds), window: 1h, above: 60}}
              - {name: incremental, which: {append_only: true}, what: {measure: count(*), window: 1d, below: 1}}
              - {name: sql, what: {sql: status = 'FAILED', window: 1h}}
              - {name: latest, what: {sql: status = 'FAILED', window: 1h, latest: true}}
              - {name: java, what: {java: row.isNull("c0"), window: 1h}}
              - {name: baseline, what: {measure: count(*), per: 1d, baseline: 90d}, timezone: Europe/Paris}
              - {name: anomaly, what: {measure: count(*), per: 1h, anomaly: both}}
              - {name: trend, what: {measure: avg(seconds), per: 1d, trend: {rises: 25%, over: 28d}}}
              - {name: slo, what: {slo: {freshness: 15m, objective: 95%}}}
              - {name: deadline, what: {deadline: "07:00"}}
            """;

    private final TestSnowflake snowflake = new TestSnowflake();

    @BeforeEach
    void everyTableIsEmpty() {
        snowflake.answer(
                TestSnowflake.QUERY,
                TestSnowflake.result(
                        IntStream.range(0, 100)
                                .mapToObj(i -> "C" + i + " timestamp_ltz")
                                .toList(),
                        List.of()));
        parameter("EVENT_TABLE", "snowflake.telemetry.events");
    }

    @AfterEach
    void stop() {
        snowflake.close();
    }

    @Test
    void everyPackGoesThroughTheDriver() throws IOException {
        answer(
                "show tasks",
                List.of(
                        "database_name text",
                        "schema_name text",
                        "name text",
                        "state text",
                        "last_suspended_on timestamp_ltz",
                        "last_suspended_reason text"),
                List.of(List.of("ETL", "OPS", "LOAD", "suspended", "1709290000", "SUSPENDED_DUE_TO_ERRORS")));
        Config config = config();
        List<Monitor> monitors = TestRules.inFolder(config).monitors();

        Cli.Ran ran = cli().run("eval", "--json");
        assertAccepted(config, monitors);

        assertThat(monitors)
                .map(monitor -> "snowflake/" + monitor.name())
                .containsAll(Packs.all().stream()
                        .map(Packs.Pack::name)
                        .filter(name -> name.startsWith("snowflake/"))
                        .toList());
        assertThat(ran.exit()).as(ran.out()).isEqualTo(Exit.ALERTS);
        assertThat(ran.json())
                .filteredOn(result -> result.get("monitor").asText().equals("task-suspended"))
                .map(result -> result.at("/key/task").asText() + " "
                        + result.get("status").asText())
                .containsExactly("ETL.OPS.LOAD breach");
        assertThat(sent()).noneMatch(sql -> sql.toLowerCase(Locale.ROOT).contains("last_altered"));
        assertThat(sent())
                .anyMatch(sql -> sql.contains("base_objects_accessed") && sql.contains("direct_objects_accessed"));
        assertThat(monitors).allMatch(monitor -> !monitor.needs().isEmpty());
        write("snowflake", "packs", sent());
    }

    @Test
    void theEventPacksFollowTheAccountsOwnEventTable() {
        cli().run("eval", "event-errors");
        assertThat(sent()).anyMatch(sql -> sql.contains("EVENTS_VIEW"));

        snowflake.server().resetRequests();
        parameter("EVENT_TABLE", "ops.logs.events");
        cli().run("eval", "event-errors");
        assertThat(sent())
                .anyMatch(sql -> sql.contains("\"OPS\".\"LOGS\".\"EVENTS\""))
                .noneMatch(sql -> sql.contains("EVENTS_VIEW"));
    }

    @Test
    void checkNamesEachUnmetNeedWithTheStatementThatMeetsIt() throws IOException {
        answer("select 1\"", List.of("N fixed"), List.of(List.of("1")));
        answer("select count(*) from", List.of("N fixed"), List.of(List.of("0")));
        answer("CURRENT_ROLE", List.of("R text"), List.of(List.of("WATCHER")));
        parameter("LOG_LEVEL", "OFF");
        parameter("TRACE_LEVEL", "ON_EVENT");
        snowflake
                .server()
                .stubFor(post(urlPathEqualTo(TestSnowflake.QUERY))
                        .withRequestBody(containing("select count(*) from snowflake.account_usage.query_history"))
                        .willReturn(TestSnowflake.failure("002003", "42S02", "does not exist or not authorized")));

        Cli.Ran ran = cli().run("check", "--connect");

        assertThat(ran.exit()).isNotEqualTo(Exit.FINE);
        assertThat(ran.out())
                .contains("event-errors on prod needs a LOG_LEVEL that keeps errors. "
                        + "To meet that: alter account set log_level = error;")
                .contains(
                        "not authorized). To meet that: grant database role snowflake.governance_viewer to role WATCHER;")
                .contains("need an access history")
                .doesNotContain("set trace_level", "usage_viewer", "events_viewer");
        assertThat(sent()).filteredOn(sql -> sql.contains("'LOG_LEVEL'")).hasSize(1);
        write("snowflake", "needs", sent());
    }

    @Test
    void costReadsSnowflakesOwnHistory() throws IOException {
        answer(
                "WHERE 1 = 0",
                List.of(
                        "WAREHOUSE_NAME text",
                        "WAREHOUSE_SIZE text",
                        "USER_NAME text",
                        "START_TIME timestamp_ltz",
                        "END_TIME timestamp_ltz"),
                List.of());
        answer(
                "epoch_day",
                List.of("U text", "D fixed", "M fixed", "Q fixed"),
                List.of(List.of("ANA", "19783", "270", "1")));
        answer(
                "cost_rank",
                List.of("W text", "R fixed", "B fixed", "E fixed", "L fixed"),
                List.of(List.of("WH", "0", "1709251200000000", "1709294399000000", "43199000000")));

        Cli.Ran ran = cli().run("cost", "--from", "2024-03-01", "--by", "user");

        assertThat(ran.out())
                .as(ran.err())
                .containsPattern("to 2024-03-01T11:15:00Z[\\s\\S]*ANA +0.400 +0.400 +1 +0.0 +11.3");
        assertThat(sent())
                .hasSize(3)
                .allMatch(sql -> sql.contains("\"SNOWFLAKE\".\"ACCOUNT_USAGE\".\"QUERY_HISTORY\""));
        write("snowflake", "cost", sent());
    }

    @Test
    void everyCriterionGoesThroughTheDriver() throws IOException {
        Config config = config();
        List<Monitor> monitors = TestRules.of(config, CRITERIA).monitors();
        try (Sources sources = new Sources(config)) {
            assertThat(new Evaluator(sources, new JavaPredicates(PACKS))
                            .evaluate(monitors, Cli.NOW, id -> Memory.EMPTY))
                    .filteredOn(Evaluation.Failed.class::isInstance)
                    .map(failed -> failed.monitor().name() + ": " + ((Evaluation.Failed) failed).cause())
                    .isEmpty();
        }
        assertAccepted(config, monitors);
        write("snowflake", "criteria", sent());
    }

    @Test
    void everyCriterionHasSqlForBigQuery(@TempDir Path home) throws IOException {
        Path file = Files.writeString(home.resolve("belfry.yaml"), """
                sources: {lake: {type: bigquery, project: acme, credentials_file: none.json, endpoint: "http://127.0.0.1:9"}}
                destinations: {oncall: {type: log}}
                """);
        Config config = ConfigReader.read(file, name -> null);
        try (Sources sources = new Sources(config)) {
            DryRun.Preview preview = new DryRun(sources, new JavaPredicates(home))
                    .preview(TestRules.of(config, CRITERIA).monitors(), Cli.NOW, false);

            assertThat(preview.failures()).isEmpty();
            assertThat(preview.statements().stream()
                            .flatMap(statement -> statement.monitors().stream())
                            .distinct())
                    .hasSize(11);
            write(
                    "bigquery",
                    "criteria",
                    preview.statements().stream().map(Statement::sql).toList());
        }
    }

    /** This also sends the SQL of {@code show}, which an evaluation reads only for a breach. */
    private static void assertAccepted(Config config, List<Monitor> monitors) {
        try (Sources sources = new Sources(config)) {
            assertThat(OneRun.verify(
                            new RuleSet(monitors, List.of(), List.of()), sources, new JavaPredicates(PACKS), Cli.NOW))
                    .isEmpty();
        }
    }

    private void answer(String words, List<String> columns, List<List<String>> rows) {
        snowflake
                .server()
                .stubFor(post(urlPathEqualTo(TestSnowflake.QUERY))
                        .withRequestBody(containing(words))
                        .willReturn(TestSnowflake.result(columns, rows)));
    }

    private void parameter(String key, String value) {
        answer("'" + key + "'", List.of("key text", "value text"), List.of(List.of(key, value)));
    }

    private Map<String, String> secrets() {
        return Map.of("SNOWFLAKE_URL", snowflake.url(), "SNOWFLAKE_TOKEN", "programmatic-token");
    }

    private Config config() {
        return ConfigReader.read(PACKS.resolve("belfry.yaml"), secrets()::get);
    }

    private Cli cli() {
        Cli cli = new Cli(PACKS);
        secrets().forEach(cli::variable);
        return cli;
    }

    private List<String> sent() {
        return snowflake.requests(TestSnowflake.QUERY).stream()
                .map(request -> request.get("sqlText").asText())
                .toList();
    }

    private static void write(String dialect, String name, List<String> statements) throws IOException {
        Path folder = Files.createDirectories(Path.of("target/sql", dialect));
        Files.writeString(folder.resolve(name + ".sql"), String.join("\n;\n", statements));
    }
}
