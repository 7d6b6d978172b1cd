package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Values that lie exactly on a limit, and keys at the end of their memory. */
class LimitEdgesTest {
    private static final String LOADS = """
            create table loads(job text, status text, n integer, ts timestamptz);
            insert into loads values ('a', 'FAILED', 10, '2024-03-02 11:59:29.75+00');
            """;

    @Test
    void aValueOnItsLowerLimitIsFine() {
        try (Trial trial = new Trial(Kind.DUCKDB, LOADS)
                .monitors(
                        "which: {table: loads}, what: {measure: sum(n), below: 10}",
                        "which: {table: loads}, what: {measure: sum(n), below: {warning: 11, critical: 10}}")) {
            assertThat(trial.results(NOON)).containsExactly("m0 OK 10", "m1 BREACH 10 warning");
            assertThat(trial.evidence(NOON).get(1).message()).isEqualTo("sum(n) is 10, below 11");
        }
    }

    @Test
    void aFractionOfASecondCountsTowardsFreshness() {
        try (Trial trial =
                new Trial(Kind.DUCKDB, LOADS).monitors("which: {table: loads, time: ts}, what: {freshness: 30s}")) {
            assertThat(trial.results(NOON)).containsExactly("m0 BREACH 30.25 critical");
        }
    }

    @Test
    void aJobThatNeverRunsAgainStaysFailedAlsoOnceItIsAcknowledged() {
        try (Trial trial = new Trial(Kind.DUCKDB, LOADS)
                .monitors("which: {table: loads, time: ts, by: job, forget_after: 1d},"
                        + " what: {sql: status = 'FAILED', window: 1h, latest: true}")) {
            trial.evaluate(NOON);
            trial.hold(Key.of("job", "a"));
            trial.evaluate(NOON.plus(Duration.ofDays(2)));
            assertThat(trial.results(NOON.plus(Duration.ofDays(3)))).containsExactly("m0 job=a BREACH 1 critical");

            trial.hold(Key.EMPTY);
            assertThat(trial.results(NOON.plus(Duration.ofDays(40)))).containsExactly("m0 job=a BREACH 1 critical");
        }
    }

    @Test
    void matchesFromAnOutageAddUpAndKeepTheTimeOfTheNewest() {
        String more = "insert into loads values ('a', 'FAILED', 1, '2024-03-02 09:00+00')";
        try (Trial trial = new Trial(Kind.DUCKDB, LOADS + more)
                .monitors("which: {table: loads, time: ts}, what: {sql: status = 'FAILED', window: 1h}")) {
            trial.evaluate(NOON.minus(Duration.ofHours(4)));

            assertThat(trial.evidence(NOON)).singleElement().satisfies(evidence -> {
                assertThat(evidence.value()).isEqualTo("2");
                assertThat(evidence.newest()).isEqualTo("2024-03-02T11:59:29.750Z");
            });
        }
    }

    @Test
    void aDeadlineThatTheClocksSkipIsDueAsTheGapEnds() {
        String rule = "which: {table: loads, time: ts}, what: {deadline: '02:30'}, timezone: America/New_York";
        try (var loads = new Chronicle(Kind.DUCKDB, LOADS + "update loads set ts = '2024-03-09 06:00+00'", rule)) {
            assertThat(loads.at("2024-03-10 06:59")).containsExactly("OK 0");
            assertThat(loads.at("2024-03-10 07:00")).containsExactly("BREACH 0");
        }
    }
}
