package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FreshnessTest {
    private static final String LOADS = """
            create table loads(tenant text, status text, ts timestamptz);
            insert into loads values ('acme', 'ok', '2024-03-02 06:00:00+00'), ('bolt', 'ok', '2024-03-01 06:00:00+00'),
              ('bolt', 'bad', '2024-03-02 06:00:00+00'), ('core', 'ok', '2024-03-01 12:00:00+00'),
              ('gone', 'ok', '2024-01-01 12:00:00+00'), (null, 'ok', '2024-03-02 12:00:00+00');
            """;
    private static final String BY_TENANT =
            "which: {table: loads, time: ts, where: status = 'ok', by: tenant%s}, what: {freshness: 24h}";

    @ParameterizedTest
    @EnumSource
    void exactlyTheExpectedKeysAreJudgedHoweverOldTheirRows(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, LOADS).monitors(BY_TENANT.formatted(", expect: [bolt, core, gone, dawn]"))) {
            assertThat(trial.results(NOON))
                    .containsExactly(
                            "m0 tenant=bolt BREACH 108000 critical",
                            "m0 tenant=core OK 86400",
                            "m0 tenant=gone BREACH 5270400 critical",
                            "m0 tenant=dawn BREACH critical");
            assertThat(trial.evidence(NOON).get(0).message())
                    .isEqualTo("the newest row is 1d 6h old (2024-03-01 06:00 UTC); the limit is 1d");
        }
    }

    @ParameterizedTest
    @EnumSource
    void silentKeysAreDiscoveredUntilTheyAreForgotten(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, LOADS).monitors(BY_TENANT.formatted(""))) {
            assertThat(trial.results(NOON))
                    .containsExactlyInAnyOrder(
                            "m0 tenant=acme OK 21600",
                            "m0 tenant=bolt BREACH 108000 critical",
                            "m0 tenant=core OK 86400",
                            "m0 tenant=NULL OK 0");
            trial.hold(Key.of("tenant", "bolt"));
            assertThat(trial.results(NOON.plus(Duration.ofDays(10))))
                    .containsExactly("m0 tenant=bolt BREACH 972000 critical");
            trial.hold(Key.EMPTY);
            assertThat(trial.results(NOON.plus(Duration.ofDays(11)))).containsExactly("m0 BREACH critical");
        }
    }

    @Test
    void oldRowsAreReadAgainOnlyHourlyOrWhenAKeyGoesSilent() {
        try (Trial trial = new Trial(Warehouse.Kind.DUCKDB, LOADS).monitors(BY_TENANT.formatted(""))) {
            trial.evaluate(NOON);
            assertThat(trial.warehouse.scans()).hasSize(2);
            assertThat(trial.results(NOON.plusSeconds(60))).contains("m0 tenant=core BREACH 86460 critical");
            assertThat(trial.warehouse.scans()).hasSize(2);
            Memory before = List.copyOf(trial.memories.values()).get(0);

            assertThat(trial.results(NOON.plusSeconds(120)))
                    .contains("m0 tenant=core BREACH 86520 critical", "m0 tenant=bolt BREACH 108120 critical");
            assertThat(trial.warehouse.scans()).hasSize(1);
            assertThat(List.copyOf(trial.memories.values()).get(0).keys()).isSameAs(before.keys());

            trial.evaluate(NOON.plusSeconds(3_700));
            assertThat(trial.warehouse.scans()).hasSize(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aZonelessColumnIsReadInItsZoneAndFutureRowsAreIgnored(Warehouse.Kind kind) {
        String setUp = """
                create table loads(at_local timestamp, day date);
                insert into loads values ('2024-03-02 19:00:00', '2024-03-02'), ('2031-01-01 00:00:00', '2024-03-03');""";
        try (Trial trial = new Trial(kind, setUp)
                .monitors(
                        "which: {table: loads, time: at_local, zone: Asia/Tokyo}, what: {freshness: {warning: 1h, critical: 3h}}",
                        "which: {table: loads, time: at_local, zone: Asia/Tokyo, lag: 1h}, what: {freshness: 1h}",
                        "which: {table: loads, time: day, zone: Asia/Tokyo}, what: {freshness: 1d}")) {
            assertThat(trial.results(NOON)).containsExactly("m0 BREACH 7200 warning", "m1 OK 7200", "m2 OK 75600");
            assertThat(String.join("\n", trial.warehouse.scans()))
                    .contains("\"at_local\" >= TIMESTAMP '2024-03-02 18:00:00");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theHourThatRepeatsInAutumnPagesNobody(Warehouse.Kind kind) {
        String setUp =
                "create table loads(ts timestamp); insert into loads values ('2024-11-03 00:55:00'), ('2024-11-03 01:55:00');";
        try (Trial trial = new Trial(kind, setUp)
                .monitors(
                        "which: {table: loads, time: ts, zone: America/New_York}, what: {freshness: 20m}",
                        "which: {table: loads, time: ts, zone: America/New_York}, what: {measure: count(*), window: 20m, below: 1}")) {
            assertThat(trial.results(Instant.parse("2024-11-03T06:05:00Z"))).containsExactly("m0 OK 600", "m1 OK 1");
            trial.warehouse.execute("insert into loads values ('2024-11-03 01:10:00')");
            assertThat(trial.results(Instant.parse("2024-11-03T06:12:00Z"))).contains("m0 OK 120");
            assertThat(trial.results(Instant.parse("2024-11-03T06:29:00Z"))).containsExactly("m0 OK 1140", "m1 OK 1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTextColumnAsTimeIsRefusedUntilItIsConverted(Warehouse.Kind kind) {
        String setUp = "create table loads(ts text); insert into loads values ('2024-03-02 11:00:00');";
        try (Trial trial = new Trial(kind, setUp).monitors("which: {table: loads, time: ts}, what: {freshness: 1d}")) {
            assertThat(trial.results(NOON))
                    .singleElement()
                    .asString()
                    .startsWith("m0 FAILED `time` must be a timestamp or a date");
            trial.warehouse.execute("alter table loads alter ts type timestamp using cast(ts as timestamp)");
            assertThat(trial.results(NOON)).containsExactly("m0 OK 3600");
        }
    }
}
