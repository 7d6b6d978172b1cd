package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What an author types as text must meet the database's types as they meant it. */
class TypedValuesTest {
    private static final String RUNS = """
            create table runs(tenant text, job text, n int, version text, ts timestamptz, tokyo timestamp, max_age interval);
            insert into runs values ('acme', 'load', 2, '1.10', '2024-03-02 11:30:00+00', '2024-03-02 20:30:00', '20 minutes'),
              ('bolt', 'copy', 1, '007', '2024-03-02 11:00:00+00', '2024-03-02 20:00:00', '1 day 2 hours');
            create table days as
              select cast(date '2024-02-01' + cast(i as int) as date) as day, 10 as n from generate_series(0, 40) g(i);
            """;

    @ParameterizedTest
    @EnumSource
    void aVariableIsANumberWhereTextWouldBeRounded(Warehouse.Kind kind) {
        String rows = "for_each: {rows: [{v: %s}]}, which: {table: runs}, what: {%s}";
        try (Trial trial = new Trial(kind, RUNS)
                .monitors(
                        rows.formatted("1.5", "sql: 'n > ${v}'"),
                        rows.formatted("0.5", "measure: 'sum(n) * ${v}', above: 2"),
                        rows.formatted("1.5", "sql: 'n between 0 and ${v}'"),
                        rows.formatted("1.10", "sql: 'n > 0 and ${v} = version'"),
                        rows.formatted("007", "sql: 'version = ${v}'"))) {
            assertThat(trial.results(NOON))
                    .containsExactly(
                            "m0 v=1.5 BREACH 1 critical",
                            "m1 v=0.5 OK 1.5",
                            "m2 v=1.5 BREACH 1 critical",
                            "m3 v=1.10 BREACH 1 critical",
                            "m4 v=007 BREACH 1 critical");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anIntervalColumnIsADuration(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, RUNS)
                .monitors(
                        "for_each: {query: 'select tenant, max_age from runs order by 1'},"
                                + " which: {table: runs, time: ts, where: 'tenant = ${tenant}'}, what: {freshness: '${max_age}'}")) {
            assertThat(trial.results(NOON))
                    .containsExactly("m0 tenant=acme BREACH 1800 critical", "m0 tenant=bolt OK 3600");
            assertThat(trial.evidence(NOON).get(1).limit()).isEqualTo("1d 2h");
        }
    }

    @ParameterizedTest
    @EnumSource
    void expectedKeysAreFoundByNameAndAsTheColumnSpellsThem(Warehouse.Kind kind) {
        String count = "which: {table: runs, %s}, what: {measure: count(*), below: 1}";
        try (Trial trial = new Trial(kind, RUNS)
                .monitors(
                        count.formatted(
                                "by: [tenant, job], expect: {query: 'select n, job, tenant from runs where n = 2'}"),
                        count.formatted("by: {d: \"date_trunc('day', tokyo)\"}, expect: [2024-03-02]"),
                        count.formatted("by: ts, expect: ['2024-03-02 11:00', '2024-03-02 12:30:00+01']"),
                        count.formatted(
                                "by: {d: cast(tokyo as date)}, expect: {query: \"select timestamp '2024-03-02'\"}"))) {
            assertThat(trial.results(NOON))
                    .containsExactly(
                            "m0 tenant=acme, job=load OK 1",
                            "m1 d=2024-03-02T00:00:00 OK 2",
                            "m2 ts=2024-03-02T11:00:00Z OK 1",
                            "m2 ts=2024-03-02T11:30:00Z OK 1",
                            "m3 d=2024-03-02 OK 2");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aQuerysWindowIsOnTheClockOfItsTimeColumn(Warehouse.Kind kind) {
        String count =
                "which: {query: \"%s\", time: tokyo, zone: Asia/Tokyo}, what: {measure: count(*), window: 1h, below: 1}";
        try (Trial trial = new Trial(kind, RUNS)
                .monitors(
                        count.formatted("select * from runs where tokyo >= ${window_start} and tokyo < ${window_end}"),
                        count.formatted(
                                "select ts at time zone 'Asia/Tokyo' as tokyo from runs where ts between ${window_start} and ${now}"),
                        count.formatted(
                                "select timezone('Asia/Tokyo', ts) as tokyo from runs where ts between ${window_start} and ${now}"))) {
            assertThat(trial.results(NOON)).containsExactly("m0 OK 2", "m1 OK 2", "m2 OK 2");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aQueryOfDatesLosesNoDayWestOfGreenwich(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, RUNS)
                .monitors(
                        "which: {query: 'select * from days where day >= ${window_start} and day < ${window_end}', time: day},"
                                + " what: {measure: sum(n), per: 1d, baseline: 7d}, timezone: America/Los_Angeles")) {
            assertThat(trial.results(NOON)).containsExactly("m0 OK 10");
            assertThat(trial.results(NOON.plusSeconds(86_400))).containsExactly("m0 OK 10");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeyMayBeAConstantAndABaselineShort(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, RUNS)
                .monitors(
                        "which: {table: days, time: day, by: {env: \"'prod'\", shard: 7}}, what: {measure: sum(n), per: 1d, baseline: 3d}")) {
            assertThat(trial.results(NOON)).containsExactly("m0 env=prod, shard=7 OK 10");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theLatestRowOfAllTimeIsNotOneFromTheFuture(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, RUNS)
                .monitors("which: {table: runs, time: ts}, what: {sql: n = 1, window: all, latest: true}")) {
            assertThat(trial.results(Instant.parse("2024-03-02T11:15:00Z"))).containsExactly("m0 BREACH 1 critical");
            assertThat(trial.results(NOON)).containsExactly("m0 OK 0");
        }
    }

    @Test
    void aCountOfRowsThatNoneMeetsIsZero() {
        try (Trial trial = new Trial(Warehouse.Kind.DUCKDB, RUNS)
                .monitors(
                        "which: {table: runs}, what: {measure: count_if(n > null), below: 1}",
                        "which: {table: days, time: day}, what: {measure: count_if(n > null), per: 1d, baseline: 7d}")) {
            assertThat(trial.results(NOON)).containsExactly("m0 BREACH 0 critical", "m1 OK 0");
        }
    }

    @Test
    void aWeekIsNamedByBothItsEnds() {
        try (Trial trial = new Trial(Warehouse.Kind.DUCKDB, RUNS)
                .monitors("which: {table: days, time: day}, what: {measure: sum(n), per: 1w, baseline: 4w}")) {
            assertThat(trial.evidence(NOON).get(0).message()).startsWith("sum(n) for 2024-02-19 to 2024-02-25 is 70");
        }
    }
}
