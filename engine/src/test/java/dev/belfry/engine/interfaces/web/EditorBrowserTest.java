package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.querying.source.TestPostgres;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Trying and tuning rules. */
class EditorBrowserTest extends InBrowser {
    @Test
    void aRuleShowsItsMistakeInPlaceAndThenItsBacktest() throws IOException {
        site = new Site(home, TestNode.DEEP);
        site.node.write("runs.csv", "at\n2026-02-20T00:00:00Z\n2026-03-01T00:00:00Z\n");
        String rule =
                "monitors:\n- name: late\n  which: {table: runs, time: at}\n  every: 6h\n  who: pager\n  what:\n    freshness: 1";
        logInAt("/try");
        write(rule);
        awaitText("#problems", "has no unit");
        assertThat(find(".lines > :nth-child(7).error").getDomAttribute("data-cause"))
                .contains("has no unit");
        find("#run").click();
        awaitText("#outcome", "Correct the errors first");

        find("textarea").sendKeys("d");
        awaitText("#problems", "No mistakes");
        find("#run").click();

        awaitText("#outcome", "2 pages");
        assertThat(find("#outcome canvas").isDisplayed()).isTrue();
        assertThat(site.node.look()).isEmpty();

        find("textarea").sendKeys("x");
        awaitText("#outdated", "earlier draft");
        browser.navigate().refresh();
        awaitText("#problems", "1dx");
    }

    @Test
    void aBacktestOnASourceThatHangsSaysSoAndCanBeRunAgain() throws IOException {
        String url = TestPostgres.newDatabase();
        TestPostgres.execute(
                url,
                "create view hung as select to_timestamp(length(s::text)) as ts from pg_sleep(600) s; create view quick as select now() as ts");
        site = new Site(new TestNode(home, TestNode.DEEP)
                .reconfigure("web: {", "web: {token: " + Site.TOKEN + ", ")
                .reconfigure("sources:", "sources:\n  pg: {type: postgres, timeout: 1s, url: '" + url + "'}")
                .restart());
        logInAt("/try");
        String rule =
                "monitors: [{name: m, which: {source: pg, table: %s, time: ts}, what: {freshness: 1h}, every: 1d, who: pager}]";
        find("option[value='1d']").click();
        write(rule.formatted("hung"));
        tapTwice("#run");
        awaitText("#outcome", "failed");
        write(rule.formatted("quick"));
        tapTwice("#run");
        patiently()
                .untilAsserted(() -> assertThat(find("#outcome").getText())
                        .contains("Incidents")
                        .doesNotContain("failed"));
    }

    @Test
    void aPageIsMarkedAndItsMonitorTunedFromTheReview() throws IOException {
        site = new Site(home, """
                monitors:
                  - name: spiky
                    which:
                      query: select timestamptz '2026-03-02 10:00:30+00' - to_hours(5 * n) as ts, if(n = 0, 900, 200) as ms from range(4) r(n)
                      time: ts
                    what: {measure: max(ms), window: 1h, above: 100}
                    no_data: ok
                    cron: 1 * * * *
                    who: [pager]
                """).after("orders,0");
        logInAt(site.linkedPage());
        find("#mark summary").click();
        find("#mark [name=note]").sendKeys("a bad deploy");
        find("#mark [value=real]").click();
        awaitText("#timeline", "as real: a bad deploy");

        open("/review");
        find("[hx-post=tune] button").click();
        awaitText("#tuning", "With above: 200, spiky would have sent 1 page in place of 4.");
    }

    @Test
    void aChangeIsComparedWithTheRuleInForceAndItsOneCriticalPageComesFirst() throws IOException {
        site = new Site(home, "# A comment.\n".repeat(100) + """
                monitors:
                  - name: spiky
                    use: hourly
                    which:
                      query: select timestamptz '2026-03-02 09:30:00+00' - to_hours(2 * n) as ts, if(n = 30, 900, 200) as ms from range(40) r(n)
                      time: ts
                    what: {measure: max(ms), window: 1h, above: {warning: 500, critical: 800}}
                """);
        site.node
                .write("rules/shared.yaml", "templates: [{name: hourly, every: 1h, no_data: ok, who: [pager]}]")
                .reload();
        logInAt("/monitors/spiky");
        browser.findElement(By.linkText("Try a change")).click();
        awaitText("#problems", "No mistakes");
        assertThat(find("#trial h2").getText()).isEqualTo("rules.yaml");
        assertThat(Double.parseDouble(find(".editor").getDomProperty("scrollTop")))
                .isGreaterThan(1_000);

        write(find("textarea").getDomProperty("value").replace("warning: 500", "warning: 100"));
        find("#run").click();

        awaitText("#outcome", "1 → 40 pages");
        assertThat(texts("#outcome tbody .badge")).hasSize(20).startsWith("Critical", "Warning");
        awaitText("#outcome footer", "20 of 40");
        width(PHONE);
        patiently().untilAsserted(InBrowser::assertNothingIsCutOff);
    }

    @Test
    void aWrongDraftCanBeCopiedAndStillShowsItsMistakeAfterBack() throws IOException {
        site = new Site(home, TestNode.DEEP);
        logInAt("/try");
        write(TestNode.DEEP);
        awaitText("#problems", "already used at rules.yaml");
        find("#copy").click();
        awaitText("#copy", "Copied");

        find("nav [href=silences]").click();
        find("[name=reason]").sendKeys(Keys.CONTROL, "v");
        assertThat(find("[name=reason]").getDomProperty("value")).contains("name: deep", "every: 1m");
        browser.navigate().back();

        awaitText("#problems", "already used at rules.yaml");
        find("#undo").click();
        awaitText("#problems", "No mistakes");
    }

    private static void write(String yaml) {
        browser.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', {bubbles: true}))",
                find("textarea"),
                yaml);
    }
}
