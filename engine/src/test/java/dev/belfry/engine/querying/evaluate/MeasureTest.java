package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MeasureTest {
    private static final String EVENTS = """
            create table events(tenant text, ts timestamptz, n integer, x double precision);
            insert into events values ('a', '2024-03-02 10:59:59+00', 1, cast('NaN' as double precision)),
              ('a', '2024-03-02 11:00:00+00', 10, 0), ('b', '2024-03-02 11:45:00+00', 100, null),
              ('a', '2024-03-02 12:00:00+00', 1000, cast('Infinity' as double precision));
            """;

    private static String monitor(String which, String what) {
        return "which: {table: events, time: ts" + which + "}, what: {" + what + "}";
    }

    @ParameterizedTest
    @EnumSource
    void windowsAreHalfOpenAndLagShiftsThem(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, EVENTS)
                .monitors(
                        monitor("", "measure: sum(n), window: 1h, above: 110"),
                        monitor(", lag: 30m", "measure: sum(n), window: 1h, above: {warning: 10, critical: 11}"),
                        monitor("", "measure: sum(n), window: all, above: 1110"),
                        "which: {query: 'select n from events where ts >= ${window_start} and ts < ${window_end}'}, what: {measure: sum(n), window: 1h, below: 111}")) {
            assertThat(trial.results(NOON))
                    .containsExactly(
                            "m0 OK 110", "m1 BREACH 11 warning", "m2 BREACH 1111 critical", "m3 BREACH 110 critical");
            assertThat(trial.evidence(NOON).get(1).message()).isEqualTo("sum(n) over 1h is 11, above 10");
        }
    }

    @ParameterizedTest
    @EnumSource
    void zeroNullAndNanDiffer(Warehouse.Kind kind) {
        String none = ", where: n < 0";
        try (Trial trial = new Trial(kind, EVENTS)
                .monitors(
                        monitor(none, "measure: count(*), window: 1h, below: 1"),
                        monitor(none, "measure: max(n), window: 1h, above: 1"),
                        monitor(none, "measure: sum(n), window: 1h, below: 10"),
                        monitor(none, "measure: sum(n), window: 1h, below: 10") + ", no_data: ok",
                        monitor(none, "measure: 100.0 * count(x) / count(*), window: 1h, above: 1"),
                        monitor(none, "measure: 'coalesce(sum(n), 5)', window: 1h, above: 1"),
                        monitor("", "measure: max(x), window: 1h, above: 24"),
                        monitor("", "measure: max(x), window: 2h, above: 24"),
                        monitor(", where: n = 1000", "measure: max(x), window: all, below: 24"),
                        monitor(none + ", by: tenant", "measure: count(*), window: 1h, above: 1"),
                        monitor("", "measure: max(tenant), window: 1h, above: 1"))) {
            assertThat(trial.results(NOON))
                    .containsExactly(
                            "m0 BREACH 0 critical",
                            "m1 NO_DATA",
                            "m2 NO_DATA critical",
                            "m3 NO_DATA",
                            "m4 NO_DATA",
                            "m5 BREACH 5 critical",
                            "m6 OK 0",
                            "m7 ERROR",
                            "m8 ERROR",
                            "m9 NO_DATA",
                            "m10 FAILED `measure` must give a number, and max(tenant) does not; it gives text, so cast the"
                                    + " column, or for a file set the table's `types`");
        }
    }

    @Test
    void aValueJustPastItsLimitBreachesAndIsShownPastIt() {
        try (Trial trial = new Trial(Warehouse.Kind.POSTGRES, EVENTS)
                .monitors(monitor("", "measure: 99 + count(*) / 1864458.0, window: 1h, above: 99"))) {
            assertThat(trial.evidence(NOON).get(0).message()).endsWith("is 99.000001, above 99");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeyThatVanishesIsStillJudgedUntilItIsForgotten(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, EVENTS)
                .monitors(
                        monitor(", by: tenant, forget_after: 1d", "measure: count(*), window: 1h, below: 1"),
                        monitor(", by: tenant, forget_after: 1d", "measure: avg(n), window: 1h, above: 5000"))) {
            trial.evaluate(NOON);
            assertThat(trial.results(NOON.plus(Duration.ofHours(1))))
                    .containsExactlyInAnyOrder(
                            "m0 tenant=a OK 1",
                            "m0 tenant=b BREACH 0 critical",
                            "m1 tenant=a OK 1000",
                            "m1 tenant=b NO_DATA");
            trial.hold(Key.of("tenant", "b"));
            assertThat(trial.results(NOON.plus(Duration.ofHours(26))))
                    .as("after the runs that were missed, in which tenant a was still watched")
                    .endsWith("m0 tenant=b BREACH 0 critical", "m1 tenant=b NO_DATA");
        }
    }

    @ParameterizedTest
    @EnumSource
    void expectedKeysMeanWhatTheirColumnHolds(Warehouse.Kind kind) {
        String setUp = """
                create table orders("order" text, "values" decimal(6, 2), "mixedCase" boolean);
                insert into orders values ('NO', 7, true), ('000630', 7.5, true);""";
        String what = "}, what: {measure: count(*), below: 1}";
        try (Trial trial = new Trial(kind, setUp)
                .monitors(
                        "which: {table: Orders, by: order, expect: [NO, 000630, 630]" + what,
                        "which: {table: orders, by: values, expect: [007, 7.50]" + what,
                        "which: {table: orders, by: {flag: '\"mixedCase\"'}, expect: [TRUE]" + what,
                        "which: {table: orders, by: values, expect: {query: select '7.0' union all select '8' order by 1}"
                                + what,
                        "which: {table: orders, by: values, expect: {query: 'select 1, 2'}" + what)) {
            assertThat(trial.results(NOON))
                    .containsExactly(
                            "m0 order=NO OK 1",
                            "m0 order=000630 OK 1",
                            "m0 order=630 BREACH 0 critical",
                            "m1 values=7 OK 1",
                            "m1 values=7.5 OK 1",
                            "m2 flag=true OK 2",
                            "m3 values=7 OK 1",
                            "m3 values=8 BREACH 0 critical",
                            "m4 FAILED the `expect` query must give one column for each of `by` (values), but gives 2");
        }
    }

    @Test
    void tooManyKeysAreAnErrorAndNoShorterAnswer() {
        try (Trial trial = new Trial(Warehouse.Kind.DUCKDB, "create view many as select range as n from range(100001)")
                .monitors(
                        "which: {table: many, by: n}, what: {measure: count(*), above: 1}",
                        "which: {table: many}, what: {measure: count(*), below: 1}")) {
            assertThat(trial.results(NOON))
                    .containsExactly(
                            "m0 FAILED `by` gives more than 100,000 keys, which is the limit; narrow `where`, or group by less",
                            "m1 OK 100001");
        }
    }
}
