package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.engine.querying.verdict.Evidence;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PredicateTest {
    private static final String CALLS = """
            create table calls(proc text, status text, seconds integer, ts timestamptz, payload text);
            insert into calls(proc, status, seconds, ts) values
              ('load', 'FAILED', 900, '2024-03-02 11:10:00+00'), ('load', 'FAILED', 700, '2024-03-02 11:20:00+00'),
              ('load', 'FAILED', null, '2024-03-02 11:30:00+00'), ('sync', 'FAILED', 5, '2024-03-02 11:20:00+00'),
              ('sync', null, 900, '2024-03-02 11:30:00+00'), ('sync', 'FAILED', 900, '2024-03-02 08:00:00+00');
            """;
    private static final List<String> FAILED =
            List.of("sql: status = 'FAILED'", "java: 'row.text(\"STATUS\").equals(\"FAILED\")'");
    private static final List<String> SLOW_FAILURE = List.of(
            "sql: status = 'FAILED' and seconds > 600",
            "java: 'row.text(\"status\").equals(\"FAILED\") && row.number(\"seconds\") > 600'");

    /** The same monitor in SQL and in Java. */
    private static Trial both(Warehouse.Kind kind, String which, List<String> predicates, String rest) {
        return new Trial(kind, CALLS)
                .monitors(predicates.stream()
                        .map(predicate ->
                                "which: {table: calls, time: ts, by: proc" + which + "}, what: {" + predicate + rest)
                        .toList());
    }

    private static void bothGive(Trial trial, Instant at, String... results) {
        assertThat(trial.results(at))
                .containsExactlyInAnyOrderElementsOf(Stream.of(results)
                        .flatMap(result -> Stream.of("m0 " + result, "m1 " + result))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void onlyBreachingKeysAreListedWithTheirNewestRows(Warehouse.Kind kind) {
        try (Trial trial = both(kind, "", SLOW_FAILURE, ", window: 1h}, show: [seconds]")) {
            bothGive(trial, NOON, "proc=load BREACH 2 critical");
            assertThat(trial.evidence(NOON)).allSatisfy(evidence -> {
                assertThat(evidence.message())
                        .startsWith("2 rows in the last 1h match ")
                        .endsWith("(last at 2024-03-02 11:20 UTC)");
                assertThat(evidence.newest()).isEqualTo("2024-03-02T11:20:00Z");
                assertThat(evidence.tables())
                        .containsExactly(new Evidence.Table(
                                "Sample rows", List.of("seconds"), List.of(List.of("700"), List.of("900"))));
            });
            bothGive(trial, NOON.plus(Duration.ofHours(1)), "OK 0");
        }
    }

    @Test
    void aBrokenShowColumnLosesNoPage() {
        try (Trial trial = both(Warehouse.Kind.DUCKDB, "", SLOW_FAILURE, ", window: 1h}, show: [dropped]")) {
            bothGive(trial, NOON, "proc=load BREACH 2 critical");
            assertThat(OneRun.verify(trial.rules, trial.warehouse.sources, trial.warehouse.java, NOON))
                    .hasSize(2)
                    .allSatisfy(failed -> assertThat(failed.cause()).contains("dropped"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void noRowSlipsThroughByArrivingLateOrDuringAnOutage(Warehouse.Kind kind) {
        try (Trial trial = both(kind, ", lag: 5m", FAILED, ", window: 1m}")) {
            bothGive(trial, NOON.plusSeconds(120), "OK 0");
            trial.warehouse.execute(
                    "insert into calls(proc, status, ts) values ('late', 'FAILED', '2024-03-02 11:59:00+00')");
            bothGive(trial, NOON.plusSeconds(180), "proc=late BREACH 1 critical");
            trial.warehouse.execute("""
                    insert into calls(proc, status, ts)
                    values ('late', 'FAILED', '2024-03-02 13:00:00+00'), ('late', 'FAILED', '2024-03-02 14:30:00+00')""");
            bothGive(trial, NOON.plus(Duration.ofHours(5)), "proc=late BREACH 3 critical");
            bothGive(trial, NOON.plus(Duration.ofHours(6)), "OK 0");
        }
    }

    @ParameterizedTest
    @EnumSource
    void withLatestAFailedJobStaysOpenUntilItNextSucceeds(Warehouse.Kind kind) {
        try (Trial trial = both(kind, "", FAILED, ", window: 1h, latest: true}")) {
            bothGive(trial, NOON, "proc=load BREACH 1 critical");
            bothGive(trial, NOON.plus(Duration.ofHours(3)), "proc=load BREACH 1 critical");
            bothGive(trial, NOON.plus(Duration.ofHours(6)), "proc=load BREACH 1 critical");
            trial.warehouse.execute(
                    "insert into calls(proc, status, ts) values ('load', 'OK', '2024-03-02 18:30:00+00')");
            bothGive(trial, NOON.plus(Duration.ofHours(7)), "OK 0");
        }
    }

    @Test
    void onlyExpectedKeysCanBreach() {
        try (Trial trial = both(Warehouse.Kind.DUCKDB, ", expect: [sync, other]", FAILED, ", window: 1h}")) {
            bothGive(trial, NOON, "proc=sync BREACH 1 critical");
        }
    }

    @ParameterizedTest
    @EnumSource
    void javaPredicatesShareOneReadOfTheirColumnsAndFailAlone(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, CALLS)
                .monitors(
                        "which: {table: calls}, what: {java: 'row.number(\"seconds\") > 800 || row.text(\"status\").isEmpty()'}",
                        "which: {table: calls, where: proc = 'sync'}, what: {java: 'row.number(\"seconds\") > 800'}",
                        "which: {table: calls}, what: {java: 'row.decimal(\"seconds\").signum() < 0'}",
                        "which: {table: calls}, what: {java: 'row.isNull(\"second\")'}")) {
            assertThat(trial.results(NOON))
                    .satisfiesExactly(
                            result -> assertThat(result).isEqualTo("m0 BREACH 3 critical"),
                            result -> assertThat(result).isEqualTo("m1 BREACH 2 critical"),
                            result -> assertThat(result).startsWith("m2 FAILED").contains("isNull"),
                            result -> assertThat(result).startsWith("m3 FAILED").contains("try \"seconds\""));
            assertThat(trial.warehouse.scans()).singleElement().asString().doesNotContain("*", "payload");
        }
    }
}
