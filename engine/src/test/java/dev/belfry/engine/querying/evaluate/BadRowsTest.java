package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A batch loader gives many rows one timestamp, and a bad one among them must not hide the others. */
class BadRowsTest {
    private static final String BATCH = """
            create table loads as select timestamptz '2024-03-02 11:50:00+00' as ts, date '2024-03-02' as day,
                case when n in (17, 1500) then 'n/a ' || n else cast(n as varchar) end as amount
            from generate_series(1, 2000) t(n)""";

    @ParameterizedTest
    @EnumSource(
            value = Warehouse.Kind.class,
            names = {"DUCKDB", "POSTGRES"})
    void theOtherRowsOfTheSameTimeAreJudged(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, BATCH)) {
            trial.monitors(
                    "which: {table: loads, time: ts}, what: {sql: cast(amount as int) > 1990, window: 1h}",
                    "which: {table: loads, time: day}, what: {measure: sum(cast(amount as int)), window: 1d, above: 0}");
            assertThat(trial.results(NOON))
                    .containsExactly("m0 BREACH 10 critical", "m0 ERROR", "m1 BREACH 1999483 critical", "m1 ERROR");
        }
    }

    @ParameterizedTest
    @EnumSource(
            value = Warehouse.Kind.class,
            names = {"DUCKDB", "POSTGRES"})
    void aQueryThatFailsByItselfLosesOnlyThatTime(Warehouse.Kind kind) {
        try (Trial trial =
                new Trial(kind, BATCH + "; insert into loads values ('2024-03-02 11:55:00+00', null, '3000')")) {
            trial.monitors(
                    "which: {query: 'select ts, cast(amount as int) as n from loads', time: ts}, what: {sql: n > 1990, window: 1h}");
            assertThat(trial.results(NOON)).containsExactly("m0 BREACH 1 critical", "m0 ERROR");
        }
    }
}
