package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Evidence;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AnomalyTest {
    @ParameterizedTest
    @EnumSource
    void nineEqualDaysAndThenNoneIsABreach(Kind kind) {
        String days = """
                create table orders as select timestamptz '2024-03-01 12:00+00' + d * interval '24 hours' as ts
                from generate_series(0, 8) days(d), generate_series(1, 1000) each_day(n)
                """;
        try (var orders = new Chronicle(
                kind, days, "which: {table: orders, time: ts}, what: {measure: count(*), per: 1d, anomaly: both}")) {
            assertThat(orders.at("2024-03-08 00:00")).containsExactly("NO_DATA 1000");
            assertThat(orders.at("2024-03-09 00:00")).containsExactly("OK 1000");
            assertThat(orders.at("2024-03-11 00:00")).containsExactly("OK 1000", "BREACH 0");
            Evidence evidence = orders.evidence("2024-03-11 00:15");
            assertThat(evidence.message())
                    .isEqualTo("count(*) for 2024-03-10 is 0, unusually low; expected about 1,000 (990 to 1,010)");
            assertThat(evidence.band()).isEqualTo(new Evidence.Band(990.0, 1010.0));
        }
    }

    @Test
    void theDailyShapeFollowsTheMonitorsClockWhenItChanges() {
        String officeHours = """
                create table load as select ts, case when hour(ts at time zone 'Europe/Paris') between 9 and 17 then 500 else 50 end as n
                from generate_series(timestamptz '2024-02-01 00:30+00', timestamptz '2024-04-10 00:30+00', interval '1 hour') hours(ts)
                """;
        String rule = "which: {table: load, time: ts}, what: {measure: sum(n), per: 1h, anomaly: both}, timezone: ";
        try (var load = new Chronicle(Kind.DUCKDB, officeHours, rule + "Europe/Paris")) {
            load.at("2024-03-30 00:00");
            assertThat(load.at("2024-04-09 00:00")).hasSize(240).containsOnly("OK 50", "OK 500");
            load.rule(rule + "UTC").at("2024-03-30 00:00");
            assertThat(load.at("2024-04-09 00:00")).contains("BREACH 500");
        }
    }

    @Test
    void evalTheDaemonAndABacktestAgreeAndTheBacktestReadsOnlyAFewTimes() {
        String noisy = """
                create table load as select ts, name,
                  (100 + hash(ts, name) % 20) * case when hash(name, ts) % 40 = 0 then 3 else 1 end as n
                from generate_series(timestamptz '2024-01-01 00:30+00', timestamptz '2024-04-01 00:30+00', interval '1 hour') hours(ts),
                  (values ('old'), ('new'), ('gappy')) names(name)
                where name = 'old' or (name = 'new' and ts > '2024-03-21') or (name = 'gappy' and hash(ts) % 3 > 0)
                """;
        List<Instant> times = IntStream.range(0, 30)
                .mapToObj(step -> Chronicle.time("2024-03-20 00:10").plus(Duration.ofHours(7L * step)))
                .toList();
        String which = "which: {table: load, time: ts, by: name}, what: {measure: sum(n), per: 1h, ";
        try (var load = new Chronicle(Kind.DUCKDB, noisy, which + "anomaly: both}")) {
            for (String what :
                    List.of("anomaly: both}", "baseline: 3d, review: 4h}", "trend: {rises: 3%, over: 2d}}")) {
                load.rule(which + what);
                List<Set<String>> daemon =
                        times.stream().map(at -> messages(load, at)).toList();
                assertThat(times.stream().map(at -> messages(load.afresh(), at)))
                        .isEqualTo(daemon);
                load.replaying("2024-04-01 00:00");
                assertThat(times.stream().map(at -> messages(load, at))).isEqualTo(daemon);
                assertThat(load.scans).hasSizeLessThanOrEqualTo(4);
            }
        }
    }

    @Test
    void aMonthlyKeyIsWaitedForThoughItIsSilentForLongerThanKeysAreWatched() {
        String loads = """
                create table load as select name, d as ts, 5000 as n
                from generate_series(timestamp '2024-01-01', timestamp '2024-07-10', interval '1 day') days(d),
                  (values ('daily'), ('monthly'), ('retired')) names(name)
                where name = 'daily' or (name = 'monthly' and day(d) = 1 and month(d) < 7) or (name = 'retired' and d < '2024-06-20')
                """;
        try (var load = new Chronicle(
                Kind.DUCKDB,
                loads,
                "which: {table: load, time: ts, by: name}, what: {measure: sum(n), per: 1d, anomaly: both}")) {
            assertThat(load.at("2024-07-01 00:00")).containsExactly("name=daily OK 5000");
            assertThat(load.at("2024-07-02 00:00")).containsExactly("name=daily OK 5000", "name=monthly BREACH 0");
        }
    }

    @Test
    void tooMuchHistoryIsRefusedWithTheWayOut() {
        String many = "create table load as select n, timestamptz '2024-03-01 00:00+00' as ts from range(200) keys(n)";
        try (var load = new Chronicle(
                Kind.DUCKDB,
                many,
                "which: {table: load, time: ts, by: n}, what: {measure: count(*), per: 5m, anomaly: both}")) {
            assertThat(load.at("2024-03-02 00:00"))
                    .containsExactly(
                            "`by` gives more than 87 keys, the limit for 22752 periods of history each; lengthen `per`, or group by less");
        }
    }

    private static Set<String> messages(Chronicle chronicle, Instant at) {
        return chronicle.verdicts(at).stream()
                .map(verdict -> verdict.key() + " " + verdict.status() + " "
                        + verdict.evidence().get().message())
                .collect(Collectors.toSet());
    }
}
