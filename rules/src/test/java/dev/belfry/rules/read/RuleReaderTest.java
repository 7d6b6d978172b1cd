package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Deadline;
import dev.belfry.rules.criteria.Freshness;
import dev.belfry.rules.criteria.Schema;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.criteria.Trend;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.time.Cron;
import dev.belfry.rules.time.Schedule;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RuleReaderTest {
    @Test
    void readsTheFoundingCaseWithItsDefaults() {
        Monitor monitor = Estate.monitor("""
                which:
                  table: ops.Job_Runs
                  time: finished_at
                  where: job = 'daily_load' -- the nightly one
                  by: [tenant]
                what:
                  freshness: 24h
                """);

        assertThat(monitor.which())
                .isEqualTo(new Which(
                        new Which.Table("\"ops\".\"job_runs\""),
                        "\"finished_at\"",
                        ZoneOffset.UTC,
                        "job = 'daily_load'",
                        List.of(new Named("tenant", "\"tenant\"")),
                        null,
                        Duration.ofDays(7),
                        Duration.ZERO,
                        false));
        assertThat(monitor.what()).isEqualTo(new Freshness(Limits.of(Severity.CRITICAL, Duration.ofHours(24))));
        assertThat(monitor.schedule()).isEqualTo(new Schedule.Every(Duration.ofMinutes(15)));
        assertThat(monitor.lifecycle()).isEqualTo(Lifecycle.DEFAULT);
        assertThat(monitor.noData()).isEqualTo(Monitor.NoData.HOLD);
        assertThat(monitor.origin().line()).isEqualTo(3);
        assertThat(monitor.origin().yaml()).startsWith("- name: m\n  which:").endsWith("freshness: 24h");
    }

    @Test
    void keepsKeysAsTheyWereTyped() {
        Which which = Estate.monitor("""
                which: {by: order, expect: [NO, ON, OFF, 000630, 17:30, "null", null]}
                what: {measure: count(*), below: 1}
                """).which();

        assertThat(((Which.ExpectedKeys) which.expect()).keys())
                .extracting(key -> key.asMap().get("order"))
                .containsExactly("NO", "ON", "OFF", "000630", "17:30", "null", null);
    }

    @Test
    void foldsPlainNamesForEachSourceAndKeepsQuotedOnes() {
        List<Monitor> monitors = Estate.rules(Estate.file("""
                which: {source: [db, prod-*], table: Orders, by: [values, '"mixedCase"']}
                what: {sql: failed}
                """)).monitors();

        assertThat(monitors).extracting(Monitor::source).containsExactly("db", "prod-us", "prod-eu");
        assertThat(monitors)
                .extracting(monitor -> monitor.which().from().sql())
                .containsExactly("\"orders\"", "\"ORDERS\"", "\"ORDERS\"");
        assertThat(monitors.get(1).which().by())
                .containsExactly(new Named("values", "\"VALUES\""), new Named("mixedCase", "\"mixedCase\""));
    }

    @Test
    void leavesOtherDollarSignsAlone() {
        String condition = "$1 = $$a;b$$ and name ~ '^a$'";

        assertThat(Estate.monitor("what:\n  sql: " + condition).what())
                .isEqualTo(new SqlPredicate(condition, null, false));
    }

    @Test
    void joinsFiltersWithThoseOfTheDefaults() {
        Monitor monitor = Estate.rules("""
                defaults: {which: {source: db, table: t, where: a = 1 or b = 2}, who: oncall, every: 5m}
                monitors:
                  - {name: m, which: {query: "select 1;", where: c = 3}, what: {sql: d}, cron: 0 8 * * *}
                """).monitors().get(0);

        assertThat(monitor.which().where()).isEqualTo("(a = 1 or b = 2) AND (c = 3)");
        assertThat(monitor.which().from()).isEqualTo(new Which.Query("select 1"));
        assertThat(monitor.schedule()).isEqualTo(Cron.parse("0 8 * * *", ZoneId.of("UTC")));
    }

    @Test
    void readsTheCriteriaThatLookAtHistory() {
        assertThat(timed("{measure: count(*), per: 1d, baseline: 90d, bands: {low: 70%}, alert_on: LOW, review: 7d}"))
                .isEqualTo(new Baseline(
                        "count(*)",
                        Duration.ofDays(1),
                        Duration.ofDays(90),
                        new Baseline.Bands(new BigDecimal("0.10"), new BigDecimal("0.70"), new BigDecimal("1.20")),
                        Set.of(Baseline.Grade.LOW),
                        Duration.ofDays(7)));
        assertThat(timed("{measure: count(*), per: 1h, anomaly: drop, sensitivity: high, floor: 5}"))
                .isEqualTo(new Anomaly(
                        "count(*)",
                        Duration.ofHours(1),
                        Anomaly.Direction.DROP,
                        Sensitivity.HIGH,
                        new BigDecimal("5")));
        assertThat(timed("{measure: avg(s), per: 1d, trend: {rises: 25%, over: 28d}}"))
                .isEqualTo(new Trend(
                        "avg(s)",
                        Duration.ofDays(1),
                        Duration.ofDays(28),
                        Limits.of(Severity.CRITICAL, new BigDecimal("0.25")),
                        Limits.none()));
        assertThat(timed("{slo: {freshness: 15m, objective: 99.5%}}"))
                .isEqualTo(new Slo(Duration.ofMinutes(15), new BigDecimal("0.995")));
        assertThat(timed("{deadline: 7:30}")).isEqualTo(new Deadline(LocalTime.of(7, 30)));
        assertThat(timed("{schema: Unchanged}")).isEqualTo(new Schema(Map.of(), false));
        assertThat(timed("{schema: {id: integer}}")).isEqualTo(new Schema(Map.of("id", "integer"), true));
    }

    @Test
    void readsEveryLifecycleKey() {
        Monitor monitor = Estate.monitor("""
                which: {time: ts, by: tenant}
                what: {measure: max(s), window: 5m, below: {warning: 5}, calendar: weekdays}
                who: {warning: ["chat:#team-a", "mail:ana@Example.com"]}
                for: 10m
                keep_firing_for: 1m
                repeat: never
                escalate: {after: 30m, who: oncall}
                until: acknowledged
                group: none
                then: {run: restart, wait: 5m, max: 2}
                """);

        assertThat(monitor.lifecycle())
                .isEqualTo(new Lifecycle(
                        Duration.ofMinutes(10),
                        Duration.ofMinutes(1),
                        null,
                        new Lifecycle.Escalation(Duration.ofMinutes(30), List.of(Recipient.parse("oncall"))),
                        Lifecycle.Until.ACKNOWLEDGED,
                        Lifecycle.Group.NONE,
                        List.of(),
                        new Lifecycle.Remedy("restart", Duration.ofMinutes(5), 2)));
        assertThat(monitor.severity()).isEqualTo(Severity.WARNING);
        assertThat(monitor.noData()).isEqualTo(Monitor.NoData.ALERT);
        assertThat(monitor.schedule()).isEqualTo(new Schedule.Every(Duration.ofMinutes(5)));
        assertThat(monitor.calendar().includes(LocalDate.of(2027, 1, 1))).isFalse();
    }

    @Test
    void waitsOutTheLatencyOfAccountUsageViews() {
        String keys = "which: {source: prod-us, time: t, %s}\nwhat: {freshness: 1h}";

        assertThat(Estate.monitor(keys.formatted("table: snowflake.account_usage.task_history"))
                        .which()
                        .lag())
                .hasMinutes(45);
        assertThat(Estate.monitor(keys.formatted("query: select * from snowflake.account_usage.access_history"))
                        .which()
                        .lag())
                .hasHours(3);
        assertThat(Estate.monitor(keys.formatted("table: snowflake.account_usage.task_history, lag: 0"))
                        .which()
                        .lag())
                .isZero();
    }

    @Test
    void judgesTheRowsOfShowInDuckDb() {
        Which which = Estate.monitor(
                        "which: {source: prod-us, query: show tasks, by: name}\nwhat: {sql: state = 'suspended'}")
                .which();

        assertThat(which.from()).isEqualTo(new Which.Show("show tasks"));
        assertThat(which.by()).containsExactly(new Named("name", "\"name\""));
    }

    @Test
    void readsReports() {
        List<Report> reports = Estate.rules("""
                monitors: {name: fresh, which: {source: db, table: t, time: ts}, what: {slo: {freshness: 1h, objective: 9%}}, who: hook}
                reports:
                  - {name: a, cron: 0 8 * * *, window: 1d, who: hook, slo: fresh}
                  - {name: b, cron: 0 8 * * *, window: 1d, who: oncall, cost: {source: prod-*, by: "user_name,role_name"}}
                  - {name: c, every: 1h, window: 1h, who: hook, which: {source: db, table: t}, show: [id]}
                  - {name: off, enabled: false, every: 1h, window: 1h, who: hook, slo: fresh}
                """).reports();

        assertThat(reports).hasSize(3);
        assertThat(reports.get(0).content()).isEqualTo(new Report.SloOf("fresh"));
        assertThat(reports.get(1).content())
                .isEqualTo(new Report.Cost(List.of("prod-us", "prod-eu"), null, List.of("user_name", "role_name")));
        assertThat(((Report.RowList) reports.get(2).content()).show()).containsExactly(new Named("id", "\"id\""));
    }

    @Test
    void readsAnchorsAndMergeKeys() {
        RuleSet rules = Estate.rules("""
                monitors:
                  - &first {name: a, which: {source: db, table: t}, what: {sql: x}, who: hook}
                  - {<<: *first, name: b}
                  - {<<: *first, name: c, enabled: false}
                """);

        assertThat(rules.monitors()).extracting(Monitor::name).containsExactly("a", "b");
    }

    private static Criterion timed(String what) {
        return Estate.monitor("which: {time: ts}\nwhat: " + what).what();
    }
}
