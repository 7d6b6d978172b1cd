package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows that break a rule's SQL, and times at the ends of what a database holds. */
class OddRowsTest {
    private static final String CALLS = """
            create table calls as select timestamptz '2024-03-02 11:00:00+00' + i * interval '1 second' as ts,
              case when i in (700, 2900) then 'timeout' else '200' end as code from generate_series(0, 3599) g(i);
            """;
    private static final String WHICH = "which: {table: calls, time: ts%s}, what: {%s}";

    @ParameterizedTest
    @EnumSource
    void eachKindOfMonitorLeavesOutOnlyTheBadRowsAndFindsThemOnce(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, CALLS)
                .monitors(
                        WHICH.formatted("", "measure: sum(cast(code as integer)), window: 1h, above: 9999999"),
                        WHICH.formatted(", where: cast(code as integer) = 200", "freshness: 1h"),
                        WHICH.formatted(", by: {status: cast(code as integer)}", "sql: 1 = 1, window: 1h"))) {
            List<String> expected = List.of(
                    "m0 OK 719600",
                    "m0 ERROR",
                    "m1 OK 1",
                    "m1 ERROR",
                    "m2 status=200 BREACH 3598 critical",
                    "m2 ERROR");
            assertThat(trial.results(NOON)).isEqualTo(expected);
            trial.warehouse.sent();
            assertThat(trial.evidence(NOON).get(1).message())
                    .startsWith("the row of 2024-03-02 11:48")
                    .contains("timeout");
            assertThat(trial.warehouse.scans()).hasSizeLessThan(5);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMeasureThatFailsOnEveryRowIsAnErrorAndNoValue(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, CALLS)
                .monitors(WHICH.formatted(
                        ", where: cast(code || 'x' as integer) = 200", "measure: count(*), window: 1h, below: 1"))) {
            assertThat(trial.results(NOON)).singleElement().asString().startsWith("m0 FAILED");
            trial.warehouse.sent();
            assertThat(trial.results(NOON.plusSeconds(60)))
                    .singleElement()
                    .asString()
                    .startsWith("m0 FAILED");
            assertThat(trial.warehouse.scans()).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void infiniteTimesBreakNothing(Warehouse.Kind kind) {
        String setUp = """
                create table calls(ts timestamptz, wall timestamp, day date);
                insert into calls values ('-infinity', '-infinity', '-infinity'), ('infinity', 'infinity', 'infinity');""";
        for (String time : List.of("ts", "wall", "day")) {
            String which = "which: {table: calls, time: " + time + "}, what: {%s}";
            try (Trial trial = new Trial(kind, setUp)
                    .monitors(
                            which.formatted("freshness: 1h"),
                            which.formatted("sql: 1 = 1, window: all"),
                            which.formatted("deadline: '07:00'"),
                            which.formatted("slo: {freshness: 1h, objective: 90%}"))) {
                assertThat(trial.results(NOON).stream().map(result -> result.split(" ", -1)[1]))
                        .as(time)
                        .containsExactly("BREACH", "BREACH", "BREACH", "NO_DATA");
                assertThat(trial.evidence(NOON))
                        .allMatch(evidence -> !evidence.message().isEmpty());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWindowShorterThanADaySeesTheDatesThatItTouches(Warehouse.Kind kind) {
        String which = "which: {table: calls, time: day}, what: {%s, window: 1h}";
        try (Trial trial = new Trial(
                        kind,
                        "create table calls as select date '2024-03-01' + i as day from (values (0), (1), (2)) v(i)")
                .monitors(
                        which.formatted("sql: 1 = 1"),
                        which.formatted("sql: 1 = 1, latest: true"),
                        which.formatted("measure: count(*), below: 1"))) {
            assertThat(trial.results(NOON)).containsExactly("m0 BREACH 1 critical", "m1 BREACH 1 critical", "m2 OK 1");
            trial.memories.clear();
            assertThat(trial.results(Instant.parse("2024-03-02T00:30:00Z")))
                    .contains("m0 BREACH 2 critical", "m2 OK 2");
        }
    }
}
