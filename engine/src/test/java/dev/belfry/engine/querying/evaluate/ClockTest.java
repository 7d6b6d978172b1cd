package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In an evaluation of the past, SQL that reads the clock gets the time of that evaluation. */
class ClockTest {
    @ParameterizedTest
    @EnumSource(
            value = Warehouse.Kind.class,
            names = {"DUCKDB", "POSTGRES"})
    void everySpellingOfTheClockIsTheTimeOfTheEvaluation(Warehouse.Kind kind) {
        List<String> conditions = new ArrayList<>(List.of(
                "ts = now() - interval '1 hour'",
                "ts = CURRENT_TIMESTAMP - interval '1 hour'",
                "ts = localtimestamp - interval '1 hour'",
                "cast(ts as date) = current_date",
                "age(ts) = interval '-11 hours'",
                "t.current_date = 'today'"));
        if (kind == Warehouse.Kind.POSTGRES) {
            conditions.addAll(List.of(
                    "ts = current_timestamp(3) - interval '1 hour'",
                    "ts = 'now'::timestamptz - interval '1 hour'",
                    "cast(ts as date) = date 'today'",
                    "localtime = time '12:00'"));
        }
        String table =
                "create table t as select timestamptz '2024-03-02 11:00:00+00' as ts, 'today' as \"current_date\"";
        try (Trial trial = new Trial(kind, table)) {
            for (String condition : conditions) {
                trial.monitors("which: {table: t, time: ts}, what: {sql: \"" + condition + "\", window: 2h}");
                assertThat(trial.results(NOON)).as(condition).containsExactly("m0 BREACH 1 critical");
            }
        }
    }
}
