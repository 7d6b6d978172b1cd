package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FusionTest {
    /** Each of 100 pairs of tenant and job has a row every 100 minutes, for two days before noon and one after. */
    private static final String RUNS = """
            create table runs as select 't' || (i % 10) as tenant, 'j' || (i % 100 - i % 10) as job,
              case when i % 7 = 0 then 'failed' else 'success' end as status, i as seconds,
              timestamptz '2024-02-29 12:00:00+00' + i * interval '1 minute' as ts
            from generate_series(0, 4319) g(i);
            """;

    private static final List<String> KINDS = List.of(
            " and status = 'success'}, what: {freshness: 24h}",
            "}, what: {sql: status = 'failed', window: 1h}",
            "}, what: {measure: avg(seconds), window: 24h, above: 9000}",
            "}, what: {measure: 100.0 * count(*) filter (where status is null) / count(*), window: 24h, above: 5}",
            "}, what: {measure: count(*), window: 24h, below: 1}");

    private static List<String> fleet(String which) {
        return IntStream.range(0, 100)
                .mapToObj(i -> "which: {table: runs, time: ts, %swhere: tenant = 't%d' and job = 'j%d'%s"
                        .formatted(which, i % 10, i - i % 10, KINDS.get((i + i / 10) % 5)))
                .toList();
    }

    private static String measure(String where, String measure) {
        return "which: {table: runs, time: ts, where: %s}, what: {measure: %s, window: 24h, above: 9000}"
                .formatted(where, measure);
    }

    @ParameterizedTest
    @EnumSource
    void aHundredMonitorsOfFiveKindsTakeAtMostAScanForEachWindow(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, RUNS).monitors(fleet(""))) {
            assertThat(trial.results(NOON)).hasSize(100).noneMatch(result -> result.contains("FAILED"));
            assertThat(trial.warehouse.scans())
                    .hasSize(kind == Warehouse.Kind.POSTGRES ? 2 : 1)
                    .allSatisfy(sql ->
                            assertThat(sql).contains("GROUP BY job, tenant").doesNotContain("UNION"));
            trial.evaluate(NOON.plusSeconds(10));
            assertThat(trial.warehouse.sent()).allMatch(statement -> statement.purpose() == Statement.Purpose.READ);
        }
    }

    @Test
    void aFewMonitorsStayProbesThatTravelTogether() {
        List<String> few = IntStream.range(0, 5)
                .mapToObj(i ->
                        "which: {table: runs, time: ts, where: tenant = 't%d'}, what: {freshness: 24h}".formatted(i))
                .toList();
        try (Trial trial = new Trial(Warehouse.Kind.POSTGRES, RUNS).monitors(few)) {
            assertThat(trial.results(NOON))
                    .containsExactly("m0 OK 0", "m1 OK 540", "m2 OK 480", "m3 OK 420", "m4 OK 360");
            assertThat(trial.warehouse.scans())
                    .singleElement()
                    .asString()
                    .contains("UNION ALL")
                    .doesNotContain("GROUP BY", "COUNT");
        }
    }

    @Test
    void probesOfDifferentTypesShareOneRow() {
        try (Trial trial = new Trial(Warehouse.Kind.POSTGRES, RUNS)
                .monitors(
                        "which: {table: runs, time: ts, where: tenant = 't1'}, what: {freshness: 24h}",
                        "which: {table: runs, time: ts, where: tenant = 'absent'}, what: {measure: count(*), window: 24h, below: 1}")) {
            assertThat(trial.results(NOON)).containsExactly("m0 OK 540", "m1 BREACH 0 critical");
            assertThat(trial.warehouse.scans()).first().asString().contains("CROSS JOIN");
        }
    }

    @Test
    void freshnessReadsNoFurtherBackThanTheRowItSawLastUnlessThatIsGone() {
        try (Trial trial = new Trial(Warehouse.Kind.POSTGRES, RUNS)
                .monitors("which: {table: runs, time: ts, where: tenant = 't1'}, what: {freshness: 24h}")) {
            trial.evaluate(NOON);
            trial.warehouse.sent();
            assertThat(trial.results(NOON.plusSeconds(30))).containsExactly("m0 OK 570");
            assertThat(trial.warehouse.scans()).singleElement().asString().contains("2024-03-02 11:51:00");

            trial.warehouse.execute("delete from runs where ts > '2024-03-02 11:00:00+00'");
            assertThat(trial.results(NOON.plusSeconds(60))).containsExactly("m0 OK 4200");
        }
    }

    @Test
    void theRowsOfAShowAreFetchedOnceAndJudgedInTheEmbeddedDatabase() {
        try (Trial trial = new Trial(Warehouse.Kind.POSTGRES, RUNS)
                .monitors(
                        "which: {table: runs, time: ts, by: tenant}, what: {sql: seconds // 10 = 287, window: 4m}",
                        "which: {table: runs}, what: {measure: count(*), below: 1}")) {
            // Only Snowflake has SHOW, so a SELECT stands in for it.
            Which.Show show = new Which.Show("select * from runs where seconds between 2870 and 2877");
            trial.rules = new RuleSet(
                    trial.rules.monitors().stream()
                            .map(monitor -> reading(monitor, show))
                            .toList(),
                    List.of(),
                    List.of());

            assertThat(trial.results(NOON))
                    .containsExactlyInAnyOrder(
                            "m0 tenant=t6 BREACH 1 critical", "m0 tenant=t7 BREACH 1 critical", "m1 OK 8");
            assertThat(trial.warehouse.sent())
                    .filteredOn(statement -> statement.sql().contains("runs"))
                    .hasSize(1);
        }
    }

    private static Monitor reading(Monitor monitor, Which.From from) {
        Which which = monitor.which();
        return new Monitor(
                monitor.id(),
                monitor.origin(),
                new Which(
                        from,
                        which.time(),
                        which.zone(),
                        null,
                        which.by(),
                        null,
                        which.forgetAfter(),
                        which.lag(),
                        false),
                monitor.what(),
                monitor.who(),
                monitor.schedule(),
                monitor.timezone(),
                null,
                monitor.severity(),
                monitor.noData(),
                monitor.lifecycle(),
                monitor.wording());
    }

    @Test
    void hundredsOfDifferentConditionsNeverShareOneSelect() {
        List<String> mixed = IntStream.range(0, 200)
                .mapToObj(i -> measure("seconds > " + i, "sum(seconds)"))
                .toList();
        try (Trial trial = new Trial(Warehouse.Kind.DUCKDB, RUNS).monitors(mixed)) {
            assertThat(trial.results(NOON)).hasSize(200).allMatch(result -> result.contains("BREACH"));
            assertThat(trial.warehouse.scans())
                    .hasSizeLessThan(20)
                    .allSatisfy(sql -> assertThat(sql.split("SUM\\(")).hasSizeLessThan(14));
        }
    }

    @ParameterizedTest
    @EnumSource
    void tenantsTablesTravelTogetherWithoutSharingTypesOrFaults(Warehouse.Kind kind) {
        String tables = IntStream.range(0, 20)
                .mapToObj(i -> "create table t%d as select cast(%d as %s) as n;"
                        .formatted(i, 9007199254740993L + 2L * i, i == 7 ? "float8" : "bigint"))
                .collect(Collectors.joining());
        try (Trial trial = new Trial(kind, tables)
                .monitors("for_each: {query: \"select 't' || i as tenant from generate_series(0, 20) g(i)\"},"
                        + " which: {table: '${tenant}'}, what: {measure: max(n), below: 1}")) {
            List<String> results = trial.results(NOON);
            assertThat(results).hasSize(21).contains("m0 tenant=t0 OK 9007199254740993");
            assertThat(results)
                    .filteredOn(result -> result.contains("FAILED"))
                    .singleElement()
                    .asString()
                    .contains("t20");
            assertThat(trial.warehouse.scans()).hasSize(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBrokenMonitorFailsAloneAndIsKeptApartAfterwards(Warehouse.Kind kind) {
        String one = "tenant = 't1'";
        try (Trial trial = new Trial(kind, RUNS)
                .monitors(
                        measure(one, "min(seconds)"),
                        measure(one, "max(dropped)"),
                        measure(one, "max(seconds)"),
                        measure(one, "count(*)"))) {
            for (int evaluation = 0; evaluation < 2; evaluation++) {
                trial.warehouse.sent();
                assertThat(trial.results(NOON))
                        .satisfiesExactly(
                                result -> assertThat(result).isEqualTo("m0 OK 1441"),
                                result -> assertThat(result)
                                        .startsWith("m1 FAILED")
                                        .contains("dropped"),
                                result -> assertThat(result).isEqualTo("m2 OK 2871"),
                                result -> assertThat(result).isEqualTo("m3 OK 144"));
            }
            assertThat(trial.warehouse.scans()).hasSize(2);
            assertThat(OneRun.verify(trial.rules, trial.warehouse.sources, trial.warehouse.java, NOON))
                    .extracting(fault -> fault.id().name())
                    .containsExactly("m1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDroppedColumnThatBreaksManyMonitorsCostsFewStatements(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, RUNS).monitors(fleet(""))) {
            trial.evaluate(NOON);
            trial.warehouse.execute("alter table runs drop column status");
            for (int evaluation = 0; evaluation < 2; evaluation++) {
                trial.warehouse.sent();
                assertThat(trial.results(NOON))
                        .hasSize(100)
                        .filteredOn(result -> result.contains("FAILED"))
                        .hasSize(60)
                        .allMatch(result -> result.contains("status"));
                assertThat(trial.warehouse.sent()).hasSizeLessThan(30);
            }
            trial.warehouse.execute("alter table runs add column status text");
            assertThat(trial.results(NOON)).noneMatch(result -> result.contains("FAILED"));
        }
    }

    @Test
    void aSourceThatAnswersNothingInTimeIsDown() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String url = "jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/db";
            SourceConfig source = TestSources.source("db", Syntax.POSTGRES, TestSources.jdbc(url));
            try (Trial trial = new Trial(new Warehouse(TestSources.withTimeout(source, Duration.ofMillis(300))))
                    .monitors(fleet(""))) {
                assertThat(trial.results(NOON)).hasSize(100).allMatch(result -> result.contains(" DOWN "));
                assertThat(trial.warehouse.sent()).hasSize(1);
            }
        }
    }

    @Test
    void aSlowMonitorStopsBlindingItsNeighbours() {
        SourceConfig source = TestSources.withTimeout(TestSources.postgresConfig("db", RUNS), Duration.ofSeconds(2));
        try (Trial trial = new Trial(new Warehouse(source))
                .monitors(measure("pg_sleep(60) is null", "count(*)"), measure("seconds > 0", "count(*)"))) {
            assertThat(trial.results(NOON))
                    .containsExactly("m0 FAILED no answer within the source's timeout of 2s", "m1 OK 1440");
        }
    }

    @Test
    void anUnreachableSourceIsTriedOnce() {
        SourceConfig source = TestSources.source(
                "db",
                Syntax.POSTGRES,
                TestSources.jdbc(TestPostgres.newDatabase().replace("test_", "absent_")));
        try (Trial trial = new Trial(new Warehouse(source)).monitors(fleet(""))) {
            assertThat(trial.results(NOON)).hasSize(100).allMatch(result -> result.contains(" DOWN cannot connect"));
            assertThat(trial.warehouse.sent()).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void appendOnlyReadsOnlyTheEdgesOfTheWindow(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, RUNS).monitors(fleet("append_only: true, "))) {
            trial.evaluate(NOON);
            trial.evaluate(NOON.plusSeconds(60));
            trial.warehouse.sent();
            List<String> incremental = trial.results(NOON.plusSeconds(1_500));
            assertThat(trial.warehouse.scans())
                    .hasSize(3)
                    .allSatisfy(sql -> assertThat(sql.split("\"ts\" >= ")).hasSize(3));

            List<String> plain = trial.monitors(fleet("")).results(NOON.plusSeconds(1_500));
            assertThat(incremental).isEqualTo(plain);
        }
    }

    @Test
    void aFullReadFindsThatOldRowsChangedAndTheResultIsRightAgain() {
        try (Trial trial = new Trial(Warehouse.Kind.POSTGRES, RUNS)
                .monitors(
                        "which: {table: runs, time: ts, append_only: true}, what: {measure: count(*), window: 24h, below: 1}")) {
            trial.evaluate(NOON);
            trial.evaluate(NOON.plusSeconds(60));
            trial.warehouse.execute("delete from runs where ts = '2024-03-02 06:00:00+00'");
            for (int minutes = 5; minutes <= 70; minutes += 5) {
                trial.evaluate(NOON.plusSeconds(60L * minutes));
            }
            assertThat(trial.evaluator.brokenPromises(NOON))
                    .singleElement()
                    .satisfies(broken -> assertThat(broken.message())
                            .startsWith("`append_only` does not hold for \"runs\": rows of about 2024-03-02 0"));
            trial.warehouse.execute("delete from runs where ts = '2024-03-02 07:00:00+00'");
            assertThat(trial.results(NOON.plus(Duration.ofHours(2)))).containsExactly("m0 OK 1438");
        }
    }
}
