package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.interfaces.web.page.Show;
import dev.belfry.engine.querying.criteria.slo.SloDay;
import dev.belfry.engine.querying.criteria.slo.SloReport;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.rules.java.JavaPredicates;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages that draw on stored results, through edits, late rows, midnights and restarts. */
class StoredFiguresTest {
    private static final String RULE =
            "monitors: [{name: m, which: {table: runs, time: at, by: [%s]}, what: %s, every: %s, who: [pager]}]";
    private static final String SLO = "{slo: {freshness: 5m, objective: 99%}}";
    private static final Instant START = Instant.parse("2026-02-20T00:00:00Z");

    @TempDir
    Path home;

    private Site site;
    private Site.Visitor visitor;

    private void start(String rules) throws IOException {
        site = new Site(home, rules);
        visitor = site.login(Site.TOKEN);
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private static Stream<Instant> every(Duration step, Instant from, String until) {
        return Stream.iterate(from, at -> at.isBefore(Instant.parse(until)), at -> at.plus(step));
    }

    private void rows(Stream<Instant> times) {
        lines(times.map(at -> "acme,load," + at));
    }

    private void lines(Stream<String> lines) {
        site.node.write("runs.csv", lines.collect(Collectors.joining("\n", "tenant,job,at\n", "\n")));
    }

    private List<String> at(String time) {
        List<String> heard = site.node.at(time);
        site.chartStore.flush(1_000);
        return heard;
    }

    private String page(String path) {
        return visitor.get(path).body();
    }

    @Test
    void aDaysLastIntervalIsJudgedAndItsMissSaysWhen() throws IOException {
        start(RULE.formatted("job", SLO, "30m"));
        rows(every(Duration.ofMinutes(1), Instant.parse("2026-03-02T00:00:00Z"), "2026-03-02T23:41:00Z"));
        assertThat(at("2026-03-02T23:30:00Z")).isEmpty();
        assertThat(page("/slo")).contains("Mar 2: 100% fresh, 0 late runs, over the part");
        assertThat(at("2026-03-03T00:00:00Z")).containsExactly("trigger pager load", "resolve pager load");
        assertThat(page("/slo")).contains("Mar 2: missed, 98.95% fresh, 0 late runs. Stale from 23:45 to 23:59 UTC");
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
        rows(every(Duration.ofMinutes(5), Instant.parse("2026-03-01T20:00:00Z"), "2026-03-02T10:00:00Z")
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
        List<Instant> days = every(Duration.ofDays(1), START.minus(Duration.ofDays(20)), "2026-03-02T10:00:00Z")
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
    void everyDayOnTheSloPageIsAsTheReportHasIt() throws IOException {
        var random = new Random(22);
        start(RULE.formatted("job", SLO, "1h"));
        List<String> lines = new ArrayList<>();
        Instant now = site.node.world().now;
        int compared = 0;
        for (int step = 0; step < 25; step++) {
            int hours = 1 + random.nextInt(9);
            for (int row = 0; row < 3 * hours; row++) {
                lines.add("t" + random.nextInt(2) + ",j" + random.nextInt(2) + ","
                        + now.plusSeconds(1 + random.nextInt(3600 * hours)));
            }
            now = now.plus(Duration.ofHours(hours));
            lines(lines.stream());
            if (step % 6 == 0) {
                site.node.reload(RULE.formatted(
                        random.nextBoolean() ? "job" : "tenant",
                        "{slo: {freshness: %dm, objective: 80%%}}".formatted(60 + step),
                        "1h"));
            } else if (step % 10 == 3) {
                site.server.close();
                site = new Site(site.node.restart());
                visitor = site.login(Site.TOKEN);
            }
            at(now.toString());
            compared += compareWithReport(now);
        }
        assertThat(compared).isGreaterThan(60);
    }

    private int compareWithReport(Instant now) {
        Engine engine = site.node.engine();
        LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
        List<SloDay> report = new Evaluator(
                        engine.sources(), new JavaPredicates(engine.config().plugins()))
                .answer(
                        SloReport.inquire(
                                engine.inForce().monitorIndex().named("m").get(0), today.minusDays(29), today, now),
                        now)
                .days();
        List<String> expected = report.stream()
                .map(day -> Show.day(day.day()) + ": " + (day.met() ? "" : "missed, ")
                        + Show.percent(day.share().doubleValue()) + " fresh, " + day.lateRuns())
                .toList();
        List<String> shown = Pattern.compile("\\w+ \\d+: (missed, )?[\\d.]+% fresh, \\d+")
                .matcher(page("/slo"))
                .results()
                .map(cell -> cell.group())
                .toList();
        assertThat(shown)
                .as("at %s", now)
                .isSubsetOf(expected)
                .containsAll(expected.stream()
                        .filter(day -> day.startsWith(Show.day(today) + ":"))
                        .toList());
        return shown.size();
    }

    @Test
    void aPredicateThatHasClearedHasNoLatestValue() throws IOException {
        start(
                "monitors: [{name: m, which: {table: queues, by: [name]}, what: {sql: depth > 10}, every: 1m, who: [pager]}]");
        site.after("a,50");
        assertThat(page("/monitors/m")).doesNotContain("no match");
        site.after("a,0").after("a,0");
        assertThat(page("/monitors/m")).contains("no match <small>The last, of 1, was");
    }
}
