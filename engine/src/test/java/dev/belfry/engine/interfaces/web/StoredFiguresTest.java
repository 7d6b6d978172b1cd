package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.alerting.store.Results;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pages that draw on stored results, through edits, late rows, midnights and restarts. */
class StoredFiguresTest extends SiteScenario {
    private static final String RULE =
            "monitors: [{name: m, which: {table: runs, time: at, by: [%s]}, what: %s, every: %s, who: [pager]}]";
    private static final String SLO = "{slo: {freshness: 5m, objective: 99%}}";

    private void rows(Stream<Instant> times) {
        lines(times.map(at -> "acme,load," + at));
    }

    private void lines(Stream<String> lines) {
        table("runs", "tenant,job,at", lines);
    }

    @Test
    void aDaysLastIntervalIsJudgedAndItsMissSaysWhen() throws IOException {
        start(RULE.formatted("job", SLO, "30m"));
        rows(every(Duration.ofMinutes(1), "2026-03-02T00:00:00Z", "2026-03-02T23:41:00Z"));
        assertThat(at("2026-03-02T23:30:00Z")).isEmpty();
        assertThat(page("/slo")).contains("Mar 2: 100% fresh, 0 late runs, over the part");
        assertThat(at("2026-03-03T00:00:00Z")).containsExactly("trigger pager load", "resolve pager load");
        assertThat(page("/slo")).contains("Mar 2: missed, 98.95% fresh, 0 late runs. Stale from 23:45 to 00:00 UTC");
    }

    @Test
    void lateRowsMendAFinishedDayWithinAnHourAndPageNobody() throws IOException {
        start(RULE.formatted("job", SLO, "30m"));
        Supplier<Stream<Instant>> all =
                () -> every(Duration.ofMinutes(4), "2026-03-01T00:00:00Z", "2026-03-02T12:00:00Z");
        rows(all.get().filter(at -> !at.toString().contains("03-01T06")));
        at("2026-03-02T10:30:00Z");
        assertThat(page("/slo")).contains("Mar 1: missed");
        rows(all.get());
        assertThat(at("2026-03-02T11:00:00Z")).isEmpty();
        assertThat(page("/slo")).contains("Mar 1: 100% fresh").doesNotContain("Mar 1: missed");
    }

    @Test
    void aKeyWithAPastMissComesFirstAndItsLateFileMendsItWithinADay() throws IOException {
        start(RULE.formatted("job", "{measure: count(*), per: 1d, baseline: 7d}", "1h"));
        Supplier<Stream<String>> all = () -> every(Duration.ofDays(1), "2026-02-01T00:00:00Z", "2026-03-04T00:00:00Z")
                .flatMap(at -> IntStream.range(10, 30).mapToObj(job -> "acme,j" + job + "," + at));
        lines(all.get().filter(line -> !line.contains("j27,2026-02-26")));
        assertThat(at("2026-03-02T11:00:00Z")).isEmpty();
        assertThat(Site.first("(?<=data-cells=\")\\w+", page("/volume"))).isEqualTo("j27");
        assertThat(page("/volume")).contains("Missing Feb 26");
        lines(all.get());
        at("2026-03-03T12:00:00Z");
        assertThat(Site.first("(?<=data-cells=\")\\w+", page("/volume"))).isEqualTo("j10");
        assertThat(page("/volume?q=j27")).contains("Feb 26: 1, normal");
    }

    @Test
    void aBreachThatIsFoundLateIsShownOnItsOwnPeriod() throws IOException {
        start(RULE.formatted("job", "{measure: count(*), per: 1h, baseline: 1d, alert_on: [high]}", "1h"));
        Supplier<Stream<Instant>> usual =
                () -> every(Duration.ofHours(1), "2026-02-28T00:00:00Z", "2026-03-02T12:00:00Z");
        rows(usual.get());
        at("2026-03-02T11:00:00Z");
        rows(Stream.concat(usual.get(), every(Duration.ofMinutes(1), "2026-03-02T10:30:00Z", "2026-03-02T10:34:00Z")));
        assertThat(at("2026-03-02T12:00:00Z")).containsExactly("trigger pager load");
        assertThat(page("/volume")).contains("Mar 2, 10:00: 5, high", "Mar 2, 11:00: 1, normal");
    }

    @Test
    void aDayThatLeavesTheCalendarLeavesThePage() throws IOException {
        start(RULE.formatted("job", SLO, "1h"));
        rows(every(Duration.ofMinutes(4), "2026-03-01T00:00:00Z", "2026-03-02T12:00:00Z"));
        at("2026-03-02T11:00:00Z");
        assertThat(page("/slo")).contains("Mar 1: 100% fresh");
        site.node.reconfigure("operators:", "calendars: {mondays: {days: [mon]}}\noperators:");
        restart();
        site.node.reload(RULE.formatted("job", SLO, "1h, calendar: mondays"));
        assertThat(page("/slo")).contains("Mar 1: no data", "Mar 2: 100% fresh");
    }

    @Test
    void aKeyIsFoundByAllOfItsTextAsItsAlertIs() throws IOException {
        start(RULE.formatted("tenant, job", "{measure: count(*), window: 1h, above: 0}", "1m"));
        lines(Stream.of("x".repeat(300) + ",load", "x".repeat(300) + ",sync", "\"Acme, Inc\",copy")
                .map(key -> key + ",2026-03-02T10:00:00Z"));
        at("2026-03-02T10:01:00Z");
        for (String search : List.of("job%3Dsync+source%3Ddb", "tenant%3DAcme,+Inc")) {
            assertThat(page("/monitors/m?q=" + search)).contains("1 key");
            assertThat(Pattern.compile("/alerts/")
                            .matcher(page("/?q=" + search))
                            .results())
                    .hasSize(1);
        }
    }

    @Test
    void theAuditIsSearchedAsAlertsAre() throws IOException {
        start(TestNode.DEEP);
        site.after("acme,50", "acme2,50");
        for (String name : List.of("acme", "acme2")) {
            site.node.controls().acknowledge(new Selector("deep", null, Key.of("name", name), Map.of()), "for-" + name);
        }
        assertThat(page("/audit?q=acme")).contains("for-acme<", "for-acme2<");
        assertThat(page("/audit?q=name%3Dacme")).contains("for-acme<").doesNotContain("for-acme2<");
        assertThat(page("/audit?q=who%3Dfor-acme2")).contains("for-acme2<").doesNotContain("for-acme<");
    }

    @Test
    void thePipelineThatMissedComesFirstAmongHundredsAndIsSearchedAsAlertsAre() throws IOException {
        start(RULE.formatted("tenant, job", "{slo: {freshness: 1h, objective: 95%}}", "1m"));
        lines(IntStream.rangeClosed(1, 520)
                .mapToObj(i -> "t" + i + ",load,2026-03-02T0" + (i == 99 ? "7" : "9") + ":30:00Z"));
        at("2026-03-02T10:01:00Z");
        assertThat(Site.first("t\\d+ · load", page("/slo"))).isEqualTo("t99 · load");
        for (String path : List.of("/slo", "/monitors/m")) {
            assertThat(page(path + "?q=job%3Dload+tenant%3Dt1+source%3Ddb"))
                    .contains("t1 · load")
                    .doesNotContain("t10 · load");
            assertThat(page(path + "?q=tenant%3Dt")).contains("No key matches");
        }
    }

    @Test
    void anEditHidesTheResultsThatItOutdatesAndNoOthers() throws IOException {
        start(TestNode.DEEP);
        site.after("a,777");
        site.node.reload(TestNode.DEEP.replace("10", "1000"));
        assertThat(page("/monitors/deep")).contains("777.0");
        site.node.minute();
        site.node.reload(TestNode.DEEP.replace("max(depth)", "count(*)"));
        assertThat(page("/monitors/deep")).contains("0 keys").doesNotContain("777.0");
        site.after("a,777");
        assertThat(page("/monitors/deep")).contains("1 key").doesNotContain("777.0");
    }

    @Test
    void everyMissingPeriodOfAGapIsShownAndNoKeyIsMadeUp() throws IOException {
        start(RULE.formatted("job", "{measure: count(*), per: 5m, baseline: 1d, alert_on: [missing]}", "5m"));
        rows(every(Duration.ofMinutes(5), "2026-03-01T20:00:00Z", "2026-03-02T10:00:00Z")
                .filter(at -> !at.toString().contains("T06:")));
        visitor.post("/read-history", "monitor", "m");
        assertThat(Pattern.compile("Missing Mar 2, 06:")
                        .matcher(page("/volume"))
                        .results())
                .hasSize(12);
        assertThat(site.chartStore.keys("m")).hasSize(1);
    }

    @Test
    void aPeriodUnderReviewIsMissingUntilItsFileComes() throws IOException {
        start(RULE.formatted("job", "{measure: count(*), per: 1d, baseline: 7d, review: 5d}", "1m"));
        List<Instant> days = every(Duration.ofDays(1), "2026-01-31T00:00:00Z", "2026-03-02T10:00:00Z")
                .toList();
        rows(days.stream().filter(at -> !at.toString().contains("02-27")));
        assertThat(at("2026-03-02T10:01:00Z")).containsExactly("trigger pager load");
        assertThat(page("/volume")).contains("Missing Feb 27");
        rows(days.stream());
        assertThat(at("2026-03-02T10:02:00Z")).containsExactly("resolve pager load");
        assertThat(page("/volume")).contains("Feb 27: 1, normal").doesNotContain("Missing Feb 27");
        site.node.write("runs.csv", "other\n1\n");
        at("2026-03-03T10:02:00Z");
        assertThat(page("/volume")).contains("cannot be evaluated").doesNotContain("Nothing is missing");
    }

    @Test
    void aCostCardGoesWithTheGroupingThatAskedForIt() throws IOException {
        String report =
                "reports: [{name: cost, cron: 5 10 * * *, window: 7d, cost: {table: history, by: [%s]}, who: [pager]}]";
        start(report.formatted("user_name"));
        site.node.write(
                "history.csv",
                "warehouse_name,role_name,user_name,start_time,end_time\nWH,A_ROLE,A_USER,2026-03-01 00:00:00,2026-03-01 20:00:00\n");
        visitor.post("/read-cost", "source", "db");
        assertThat(page("/cost")).contains("A_USER");
        site.node.reload(report.formatted("role_name"));
        assertThat(page("/cost")).doesNotContain("A_USER");
        visitor.post("/read-cost", "source", "db");
        assertThat(page("/cost")).contains("A_ROLE").doesNotContain("A_USER");
    }

    @Test
    void theButtonAsksForTheSameSpanAsItsReport() throws IOException {
        start("reports: [{name: cost, cron: 5 10 * * *, window: 6h, cost: {table: history}, who: [pager]}]");
        table(
                "history",
                "warehouse_name,role_name,user_name,start_time,end_time",
                Stream.of("WH,R,U,2026-03-02 09:00:00,2026-03-02 09:01:00"));
        at("2026-03-02T10:05:00Z");
        String span = "2026-03-02 04:05 UTC to 2026-03-02 10:05 UTC";
        assertThat(page("/cost")).contains(span);
        visitor.post("/read-cost", "source", "db");
        assertThat(page("/cost")).contains(span);
    }

    @Test
    void eachKeyIsDrawnWithTheLimitThatItHasLearned() throws IOException {
        start(RULE.formatted("job", "{freshness: learned}", "1m"));
        lines(Stream.of(1, 6)
                .flatMap(hours -> every(Duration.ofHours(hours), "2026-02-01T00:00:00Z", "2026-03-02T10:01:00Z")
                        .map(at -> "acme,every" + hours + "," + at)));
        at("2026-03-02T10:01:00Z");
        List<Double> limits = site.chartStore
                .traces(Lists.mapped(site.chartStore.keys("m"), Results.Listed::id))
                .map(trace -> trace.latest().orElseThrow().high() / 3_600)
                .toList();
        assertThat(limits.get(0)).isBetween(1.0, 6.0);
        assertThat(limits.get(1)).isGreaterThan(6.0);
    }

    @Test
    void theSloAndTablePagesSayWhenTheirMonitorCannotBeEvaluated() throws IOException {
        start(RULE.formatted("job", SLO, "1m"));
        rows(every(Duration.ofMinutes(1), "2026-03-02T09:00:00Z", "2026-03-02T10:01:00Z"));
        at("2026-03-02T10:01:00Z");
        String table =
                "/" + Site.first("table\\?source=[^\"]+", page("/coverage")).replace("&amp;", "&");
        assertThat(List.of(page("/slo"), page(table))).noneMatch(page -> page.contains("cannot be evaluated"));
        table("runs", "other", Stream.of("1"));
        at("2026-03-02T10:02:00Z");
        assertThat(List.of(page("/slo"), page(table))).allMatch(page -> page.contains("cannot be evaluated"));
    }

    @Test
    void eachInstanceIsShownByItsOwnZoneAndBands() throws IOException {
        String each = """
                  - name: %s
                    for_each: {query: "select 'UTC' as tz, '10%%' as flag union select 'Asia/Tokyo', '50%%'"}
                    which: {table: runs, time: at}
                    what: %s
                    timezone: ${tz}
                    every: 1m
                    who: [pager]
                """;
        start("monitors:\n"
                + each.formatted("slo", "{slo: {freshness: 2h, objective: '${flag}'}}")
                + each.formatted("volume", "{measure: count(*), per: 1d, baseline: 7d, bands: {flag: '${flag}'}}"));
        rows(every(Duration.ofHours(1), "2026-02-01T00:00:00Z", "2026-03-02T10:01:00Z"));
        at("2026-03-02T10:01:00Z");
        at("2026-03-02T10:02:00Z");
        assertThat(page("/slo"))
                .doesNotContain("Mar 2: no data", "Mar 1: no data", "Data should be")
                .contains("Tokyo");
        assertThat(Pattern.compile("<title>Mar 1: 24, normal \\(mean 24\\)")
                        .matcher(page("/volume"))
                        .results())
                .hasSize(2);
    }

    @Test
    void aPredicateThatHasClearedHasNoLatestValue() throws IOException {
        start(
                "monitors: [{name: m, which: {table: queues, by: [name]}, what: {sql: depth > 10}, every: 1m, who: [pager]}]");
        site.after("a,50");
        assertThat(page("/monitors/m")).doesNotContain("no match");
        site.after("a,0").after("a,0");
        assertThat(page("/monitors/m")).contains("no match", "last matched");
    }
}
