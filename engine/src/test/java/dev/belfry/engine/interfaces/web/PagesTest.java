package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.page.EditorPage;
import dev.belfry.engine.interfaces.web.page.Links;
import dev.belfry.engine.interfaces.web.page.Show;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.model.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PagesTest extends SiteScenario {
    static final List<String> PAGES =
            List.of("/", "/monitors", "/slo", "/volume", "/cost", "/own-cost", "/silences", "/deliveries", "/try");

    private static final String HEALTH = """
            defaults: {who: [pager]}
            monitors:
              - name: fresh
                which: {table: runs, time: at, by: [job]}
                what: {slo: {freshness: 1h, objective: 95%}}
                every: 1m
              - name: volume
                which: {table: runs, time: at, by: [job]}
                what: {measure: count(*), per: 1d, baseline: 7d}
                every: 1m
            reports:
              - {name: cost, cron: 5 10 * * *, window: 7d, cost: {table: history}, who: [pager]}
            """;

    /** A run each hour since February 10, but none on the 25th. */
    private void startWithHistory() throws IOException {
        start(HEALTH);
        table(
                "runs",
                "job,at",
                every(Duration.ofHours(1), "2026-02-10T00:00:00Z", "2026-03-02T10:01:00Z")
                        .filter(at -> !at.toString().startsWith("2026-02-25"))
                        .map(at -> "load," + at));
        site.node.write("history.csv", """
                warehouse_name,role_name,user_name,start_time,end_time
                WH,BI,WALLBOARD,2026-03-01 00:00:00,2026-03-01 20:00:00
                """);
        site.after("a,0");
    }

    @Test
    void everyPageOpensWithNoRulesAndWithOddParameters() throws IOException {
        start("monitors: []");
        for (String page : PAGES) {
            assertThat(visitor.get(page).status()).as(page).isEqualTo(200);
            assertThat(visitor.get(page + "?page=99999999999999&span=x&q=%25%00'&monitor=%00&state=x")
                            .status())
                    .as(page)
                    .isEqualTo(200);
        }
        assertThat(page("/")).contains("No monitors yet");
        assertThat(List.of("/nothing", "/monitors/nothing", "/monitors/*", "/monitors/x/alerts/abc"))
                .allSatisfy(page -> assertThat(page(page)).contains("Not found"));
    }

    @Test
    void dataIsTextAndNoPageHasInlineCode() throws IOException {
        start(TestNode.DEEP + "    show: [name]\n    description: <img src=x> ${name}\n");
        site.after("<img src=x onerror='x'>,50");
        String alert = site.linkedPage();
        visitor.post("/silence", "monitor", "deep", "for", "1h", "author", "<img src=x>", "reason", "<img src=x>");

        for (String page : List.of(
                "/",
                "/?q=%22%3E%3Cimg+src%3Dx%3E",
                "/monitors/deep",
                alert,
                "/silences",
                "/deliveries",
                "/try?monitor=deep")) {
            Site.Answer answer = visitor.get(page);
            assertThat(answer.body())
                    .as(page)
                    .contains("&lt;img src=x")
                    .doesNotContain("<img src=x", "<style", " style=", "<script>");
            assertThat(answer.header("Content-Security-Policy"))
                    .contains("default-src 'self'")
                    .doesNotContain("unsafe");
        }
    }

    @Test
    void aNotificationsLinkStillOpensOnceItsAlertHasClosed() throws IOException {
        start(TestNode.DEEP);
        String page = site.after("a,50").linkedPage();
        assertThat(page(page)).contains("Critical", "is 50, above 10", "Sent to pager.", "max(depth)", "SELECT");

        site.after("a,5");
        assertThat(page(page)).contains("Resolved", "resolve to pager: delivered");

        site.node.reload("monitors: []").minute();
        assertThat(page(page)).contains("Resolved");
        assertThat(page("/monitors/deep")).contains("No rule of this name is in force");
    }

    @Test
    void silencingAnAlertTouchesOnlyItsKeyEvenIfThatIsNull() throws IOException {
        start(TestNode.DEEP);
        site.after(",50", "b,50");
        AlertView nameless = site.alerts().stream()
                .filter(alert -> alert.key().values().get(0) == null)
                .findFirst()
                .orElseThrow();

        visitor.post("/silence", "monitor", "deep", "alert", nameless.id(), "for", "1h", "author", "x", "reason", "y");

        assertThat(site.alerts())
                .filteredOn(alert -> alert.muted() != null)
                .extracting(AlertView::id)
                .containsExactly(nameless.id());
    }

    @Test
    void longListsComeInPagesAndCanBeSearched() throws IOException {
        start(TestNode.DEEP + "    owner: streaming\n    labels: {tier: gold}\n");
        site.after(IntStream.range(100, 220).mapToObj(i -> "q" + i + ",50").toArray(String[]::new));

        assertThat(Stream.of(1, 2, 3)
                        .flatMap(page -> Pattern.compile("/alerts/\\w+")
                                .matcher(page("/?page=" + page))
                                .results())
                        .map(link -> link.group()))
                .hasSize(120)
                .doesNotHaveDuplicates();
        assertThat(page("/?q=Streaming+tier%3Dgold+source%3Ddb+name%3Dq117"))
                .contains("q117")
                .doesNotContain("q118");
        assertThat(page("/?q=tier%3Dsilver")).contains("No open alert matches");
        assertThat(page("/monitors/deep?page=6")).contains("101 to 120 of 120");
    }

    @Test
    void aNameWithItsValueIsSearchedForWhole() throws IOException {
        start(TestNode.DEEP);
        site.after("acme,50", "acme2,50", "big corp,50");

        assertThat(page("/?q=name%3Dacme")).contains("<bdi>acme<").doesNotContain("<bdi>acme2<");
        assertThat(page("/?q=acme")).contains("<bdi>acme<", "<bdi>acme2<");
        assertThat(page("/?q=name%3Dbig+corp")).contains("<bdi>big corp<");
        assertThat(page("/monitors?q=source%3Dd")).contains("No monitor matches");
    }

    @Test
    void anOwnerThatNamesAKeyIsFilledInEverywhere() throws IOException {
        start(TestNode.DEEP + "    owner: team-${name}\n");
        String page = site.after("a,50").linkedPage();

        assertThat(site.alerts()).extracting(AlertView::owner).containsExactly("team-a");
        assertThat(page(page)).contains("q=owner%3Dteam-a");
        assertThat(page("/?q=owner%3Dteam-a")).contains("is 50");
    }

    @Test
    void aSilenceShowsOnThePagesThatItCoversEvenWithNoAlertOpen() throws IOException {
        start(TestNode.DEEP);
        String page = site.after("a,50").linkedPage();
        site.after("a,0");

        visitor.post("/silence", "monitor", "deep", "key", "name=a", "for", "1h", "author", "x", "reason", "just a");
        visitor.post("/silence", "monitor", "deep", "key", "name=b", "for", "1h", "author", "x", "reason", "just b");
        visitor.post("/silence", "monitor", "*", "for", "1h", "author", "x", "reason", "the lot");

        assertThat(page(page)).contains("just a", "the lot", "Every monitor").doesNotContain("just b");
        assertThat(page("/monitors/deep")).contains("the lot").doesNotContain("just a");
    }

    @Test
    void aSilenceThatNamesAKeyTwiceIsRefused() throws IOException {
        start(TestNode.DEEP);

        assertThat(visitor.post(
                                "/silence",
                                "monitor",
                                "deep",
                                "key",
                                "name=a, name=b",
                                "for",
                                "1h",
                                "author",
                                "x",
                                "reason",
                                "y")
                        .body())
                .contains("names name twice");
    }

    @Test
    void aKeyCannotHideItselfOrTurnTheTextAround() throws IOException {
        start(TestNode.DEEP);
        String override = Character.toString(0x202e);

        assertThat(page(site.after(override + "abc,50").linkedPage()))
                .contains("abc")
                .doesNotContain(override);
        assertThat(Show.label(Key.of("name", " "), "db", false)).isEqualTo("\" \"");
    }

    @Test
    void aKeyCannotTurnARunbookIntoAnotherLink() throws IOException {
        start(TestNode.DEEP + "    runbook: ${name}\n");
        assertThat(page(site.after("javascript:x,50").linkedPage()))
                .contains("Runbook: javascript:x")
                .doesNotContain("href=\"javascript");

        site.node.reload(TestNode.DEEP + "    runbook: https://wiki.example.com/${name}\n");
        assertThat(page(site.after("javascript:x,50", "a/b?c='d',50").linkedPage()))
                .contains("href=\"https://wiki.example.com/a%2Fb%3Fc%3D%27d%27\"");
    }

    @Test
    void whatIsBrokenIsShownWithItsCause() throws IOException {
        start(TestNode.DEEP.replace("depth", "dpeth"));
        site.node.write("rules/more.yaml", "monitrs: []").reload();
        site.after("a,0").after("a,0");

        assertThat(page("/")).contains("A rule file has a mistake", "monitrs", "dpeth");
        assertThat(page("/coverage")).contains("may not be watched just now");
        assertThat(site.alerts()).isNotEmpty().allSatisfy(fault -> {
            assertThat(page("/" + Links.alert(fault.monitor(), fault.id()))).contains("Acknowledge");
            assertThat(visitor.get("/" + Links.monitor(fault.monitor())).status())
                    .isEqualTo(200);
        });
    }

    @Test
    void aRejectedNotificationCanBeRetried() throws IOException {
        start(TestNode.DEEP);
        TestNode.World world = site.node.world();
        world.receiver =
                heard -> heard.to().equals("pager") ? new SendResult.Rejected("bad routing key") : world.accept(heard);
        site.after("a,50");
        assertThat(page("/deliveries?status=failed")).contains("bad routing key");

        assertThat(page("/")).contains("Nobody has been told");
        AlertView alert = site.alerts().stream()
                .filter(each -> each.monitor().equals("deep"))
                .findFirst()
                .orElseThrow();
        String own = page("/" + Links.alert("deep", alert.id()));
        assertThat(own)
                .contains("Nobody has been told", "was rejected", "bad routing key")
                .doesNotContain("Sent to");

        String id = Site.first("(?<=name=\"id\" value=\")\\d+", own);
        String outcome = "/" + Site.first("deliveries\\?retried=[^\"]+", own).replace("&amp;", "&");
        visitor.post("/retry", "id", id);
        assertThat(page(outcome)).contains("to pager: trying again");
        site.node.look();
        assertThat(page(outcome)).contains("to pager: rejected (bad routing key)");

        world.receiver = world::accept;
        visitor.post("/retry", "id", id);
        assertThat(site.node.look()).contains("trigger pager a");
        assertThat(page(outcome)).contains("to pager: delivered at attempt 3", "An earlier attempt failed");
    }

    @Test
    void aSilenceSaysWhatItMatchesWhenItEndsAndWhoEndedIt() throws IOException {
        start(TestNode.DEEP);
        String page = site.after("\"Acme, Inc\",50").linkedPage();
        assertThat(visitor.post("/silence-matches", "monitor", "deep", "key", "name=ACME, INC")
                        .body())
                .contains("matches no open alert", "Acme, Inc");
        assertThat(visitor.post("/silence-matches", "monitor", "deep", "key", "name=Acme, Inc")
                        .body())
                .contains("matches 1 open alert");
        visitor.post("/silence", "monitor", "deep", "key", "name=Acme, Inc", "for", "1h", "author", "x", "reason", "y");
        String muted = page(page);
        assertThat(muted).contains("It is muted until 2026-03-02 11:01");
        visitor.post("/end-silence", "id", Site.first("(?<=name=\"id\" value=\")\\w+", muted), "author", "on-call");
        assertThat(page(page)).contains("on-call ended the silence");
    }

    @Test
    void anAlertSaysWhatItWaitsFor() throws IOException {
        start(TestNode.DEEP + "    for: 1m\n    until: acknowledged\n");
        String page =
                "/" + Links.alert("deep", site.after("a,50").alerts().get(0).id());
        assertThat(page(page)).contains("lasts until 2026-03-02 10:02");
        site.after("a,50").after("a,7");
        assertThat(page(page))
                .contains("until someone acknowledges it", "Last value in breach", "Value now</dt><dd>7<");
    }

    @Test
    void aMonitorShowsItsDefaultsItsLimitsAndThatItIsOldOrDisabled() throws IOException {
        String rules = "defaults: {owner: streaming, labels: {tier: gold}}\n"
                + TestNode.DEEP.replace("10", "{warning: 10, critical: 90}");
        start(rules);
        site.after("a,5").after("a,6");
        assertThat(page("/monitors/deep"))
                .contains("<dd>streaming", "<bdi>gold", "Critical limit", "Warning limit", ",6.0,");
        assertThat(page("/monitors/deep?to="
                        + site.node.world().now.minusSeconds(30).getEpochSecond()))
                .contains(",5.0,")
                .doesNotContain(",6.0,");
        site.node.reload(rules + "    nonsense: 1\n");
        assertThat(page("/monitors/deep")).contains("an older version is in force", "nonsense");
        site.node.reload(rules + "    enabled: false\n");
        assertThat(page("/monitors?q=deep")).contains("Disabled", "<b>deep</b>");
    }

    @Test
    void aDraftIsCheckedAndTriedAsAChangeToTheRulesInForce() throws IOException {
        startWithHistory();
        String late = "monitors: [{name: late, use: age, with: {limit: 2h}, depends_on: [fresh2]}]";
        site.node
                .write("rules/shared.yaml", """
        templates: [{name: age, params: [limit], which: {table: runs, time: at}, what: {freshness: '${limit}'}, every: 1h, who: [pager]}]
        """)
                .write("rules/parent.yaml", "monitors: [{name: fresh2, use: age, with: {limit: 9d}}]")
                .write("rules/late.yaml", late)
                .reload();
        assertThat(visitor.post("/check", "yaml", late, "file", "late.yaml").body())
                .contains("No mistakes");
        assertThat(visitor.post("/check", "yaml", late).body())
                .contains("late.yaml")
                .doesNotContain("No mistakes");
        assertThat(visitor.post("/backtest", "yaml", late.replace("2h", "2d"), "file", "late.yaml", "span", "7d")
                        .body())
                .contains("1 → 0 pages")
                .doesNotContain("fresh2");
    }

    @Test
    void aMonitorOfALongFileIsTriedWithItsDefaults() throws IOException {
        start("defaults:\n  who: [pager]\n" + TestNode.DEEP.replace("    who: [pager]\n", "")
                + "  - {name: other, enabled: false, which: {table: queues}, what: {sql: depth > 1}}\n"
                + "# padding\n".repeat(11_000));
        String draft = EditorPage.of(Views.of(site.node.engine(), Caller.OPERATOR), "deep")
                .yaml();
        assertThat(visitor.post("/check", "yaml", draft, "file", "rules.yaml").body())
                .contains("No mistakes");
    }

    @Test
    void evaluationsStoreTodayAndAButtonReadsThePast() throws IOException {
        startWithHistory();
        assertThat(page("/slo")).contains("Mar 2: 100% fresh", "Mar 1: 100% fresh", "Feb 25: no data");
        assertThat(page("/volume"))
                .contains("Mar 1: 24, normal", "Missing Feb 25")
                .doesNotContain("Feb 18");

        visitor.post("/read-history", "monitor", "fresh");
        visitor.post("/read-history", "monitor", "volume");

        assertThat(page("/slo")).contains("Feb 25: missed, 0% fresh", "Feb 26: 100% fresh, 1 late run");
        assertThat(page("/volume")).contains("Feb 18: 24", "Feb 25: no rows (mean 24)");
        assertThat(site.node.look()).isEmpty();
    }

    @Test
    void theButtonReadsOnlyTheInstancesThatWereSearchedFor() throws IOException {
        startWithHistory();
        site.node.reload("""
                monitors:
                  - name: each
                    for_each: {query: "select 'acme' as tenant union select 'globex'"}
                    which: {table: runs, time: at, where: "job <> ${tenant}"}
                    what: {slo: {freshness: 1h, objective: 95%}}
                    every: 1m
                    who: [pager]
                """);
        site.after("a,0").after("a,0");

        visitor.post("/read-history", "monitor", "each", "q", "Tenant=acme");

        assertThat(page("/slo?q=acme")).contains("Feb 25: missed");
        assertThat(page("/slo?q=globex")).contains("Feb 25: no data");
    }

    @Test
    void aCostReportOrTheButtonFillsTheCostPage() throws IOException {
        startWithHistory();
        assertThat(page("/cost")).contains("No query history has been read");

        IntStream.range(0, 4).forEach(minute -> site.node.minute());
        assertThat(page("/cost")).contains("WALLBOARD");

        site.node.write(
                "history.csv", Files.readString(home.resolve("history.csv")).replace("WALLBOARD", "ANOTHER_USER"));
        visitor.post("/read-cost", "source", "db");
        assertThat(page("/cost")).contains("ANOTHER_USER").doesNotContain("WALLBOARD");
    }

    @Test
    void lookingNeedsNoSource() throws IOException {
        startWithHistory();
        site.node.engine().sources().close();

        assertThat(PAGES)
                .allSatisfy(page -> assertThat(visitor.get(page).status()).isEqualTo(200));
        assertThat(page("/monitors/volume")).contains("SELECT", "data-chart");
        assertThat(page("/own-cost")).contains("1,465");
    }

    @Test
    void aBacktestSendsNothingAndStoresNothing() throws IOException {
        startWithHistory();
        String rule =
                "monitors: [{name: late, which: {table: runs, time: at}, what: {freshness: 2h}, every: 1h, who: [pager]}]";

        assertThat(visitor.post("/backtest", "yaml", rule, "span", "7d").body())
                .contains("Feb 25, 02:00:00", "1 page", "data-chart");
        assertThat(site.node.look()).isEmpty();
        assertThat(site.chartStore.keys("late")).isEmpty();
    }

    @Test
    void aBacktestIsRefusedPastItsLimits() throws IOException {
        start(TestNode.DEEP);

        assertThat(visitor.post("/backtest", "yaml", "monitors: [{}]", "span", "1d")
                        .body())
                .contains("Correct the errors first");
        assertThat(visitor.post("/backtest", "yaml", TestNode.DEEP, "span", "91d", "file", "rules.yaml")
                        .body())
                .contains("up to 90 days");
        assertThat(visitor.post("/backtest", "yaml", TestNode.DEEP, "span", "1d", "only", "other", "file", "rules.yaml")
                        .body())
                .contains("this makes 0");
        assertThat(visitor.post("/check", "yaml", "#".repeat(100_001)).body()).contains("100,000 characters");
    }
}
