package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Reading the pages by mouse, touch and keyboard, and on a phone. */
class ReadingBrowserTest extends InBrowser {
    @Test
    void aZoomAndAHiddenKeyAreInTheAddress() throws IOException {
        startWithAlerts();
        logInAt("/monitors/deep");
        find(".u-legend .u-series:nth-child(2) th").click();
        new Actions(browser)
                .clickAndHold(find(".u-over"))
                .moveByOffset(40, 0)
                .moveByOffset(40, 0)
                .release()
                .perform();
        assertThat(browser.getCurrentUrl()).contains("hide=", "from=", "to=");
        browser.get(browser.getCurrentUrl().replaceAll("&(from|to)=\\d+", ""));
        assertThat(find(".u-legend .u-off").getText()).containsAnyOf("orders", "clicks");
    }

    @Test
    void anSloDayIsReadByKeyboard() throws IOException {
        startWithAlerts();
        site.node
                .runs("08:00,load,ok")
                .reload(
                        "monitors: [{name: s, which: {table: runs, time: ts, by: job}, what: {slo: {freshness: 1h, objective: 95%}}, every: 1m, who: pager}]");
        site.after("orders,0");
        logInAt("/slo");
        find("[data-cells=load]").sendKeys(Keys.END);
        awaitText("#readout", "Stale from 09:00 to 10:03");
        find("[data-cells=load]").sendKeys(Keys.ARROW_LEFT);
        awaitText("#readout", "Mar 1: no data");
    }

    @Test
    void pagesFitAPhoneAndTellOfEditsAndBreaks() throws IOException {
        String rules = """
                defaults: {which: {table: runs, time: ts}, every: 1m, who: pager}
                monitors:
                  - {name: failed, which: {by: job}, what: {sql: status <> 'ok', window: 1h}, show: [ts, job, status]}
                  - {name: fresh, which: {by: job}, what: {slo: {freshness: 1h, objective: 95%}}}
                  - {name: rows, which: {by: job}, what: {measure: count(*), per: 1m, baseline: 1h}}
                """;
        String error = "the_first_error_is_a_long_one_".repeat(4);
        site = new Site(home, rules);
        site.node
                .write(
                        "rules/watch.yaml",
                        "monitors: [{name: watched, which: {tables: [queues]}, what: {watch: [schema]}, every: 1m, who: pager}]")
                .reload();
        site.node.runs("08:00,load,ok", "09:58,load,ok", "09:59,load,ok", "10:00,load," + error);
        site.after("a,0");
        width(PHONE);
        logInAt("/");
        for (String page : List.of(
                "/",
                "/monitors",
                "/monitors/fresh",
                "/coverage",
                "/table?source=db&name=main.queues",
                "/slo",
                "/volume",
                "/silences",
                "/deliveries",
                "/audit",
                "/review",
                "/try",
                "/?q=monitor%3Dfailed")) {
            open(page);
            assertNothingIsCutOff();
        }
        awaitText(".account", "Times in UTC");
        find(".alerts .name").click();
        awaitText(".rows", error);
        assertNothingIsCutOff();

        site.node.runs("09:58,load,ok", "09:59,load,ok", "10:00,load," + error, "10:01,load,the second error");
        site.after("a,0");
        refresh();
        awaitText(".rows", "the second error");

        open("/volume?q=job%3Dload");
        find("[data-cells=load]").click();
        awaitText("#readout", "load, ");
        open("/slo?q=job%3Dloa");
        awaitText("main", "No key matches");

        open("/slo");
        site.node.reload(rules.replace("fresh, which: {by: job}", "fresh, which: {by: status}")
                .replace("count(*)", "sum(gone)"));
        site.after("a,0");
        refresh();
        patiently()
                .untilAsserted(
                        () -> assertThat(texts(".slo tbody th")).contains("ok").doesNotContain("load"));
        open("/volume");
        awaitText("main", "cannot be evaluated");
        site.node.reload(rules.replace("window: 1h", "window: 1"));
        open("/monitors/failed");
        awaitText("main", "an older version is in force");
    }

    @Test
    void eachInstanceShowsItsOwnOwnerAndLimitsAndADisabledMonitorIsFound() throws IOException {
        site = new Site(home, """
                defaults: {which: {table: queues}, every: 1m, who: pager}
                monitors:
                  - name: deep
                    for_each: {rows: [{queue: orders, person: ann, most: 10}, {queue: clicks, person: bob, most: 20}]}
                    which: {where: "name = '${queue}'"}
                    what: {measure: max(depth), above: "${most}"}
                    owner: ${person}
                  - {name: retired, enabled: false, what: {measure: max(depth), above: 1}}
                """).after("orders,50", "clicks,50").after("orders,60", "clicks,70");
        logInAt("/?q=queue%3Dclicks");
        assertThat(texts(".alerts .age small")).containsExactly("bob");
        open("/monitors?q=owner%3Dbob");
        assertThat(texts("[data-name=Owner]")).containsExactly("bob");
        open("/monitors?q=retired");
        awaitText(".health", "retired");

        open("/monitors/deep");
        awaitText("figcaption", "Each key's own limits");
        new Actions(browser)
                .moveToElement(find(".u-over"), find(".u-over").getSize().width / 2 - 2, 0)
                .perform();
        awaitText(".u-legend", "70 (limit 20)");
        awaitText(".u-legend", "60 (limit 10)");
    }

    @Test
    void theAdviceOnTheEmptyCostPageWorksAndALongQueryLeavesItsFiguresInView() throws IOException {
        site = new Site(home, TestNode.DEEP);
        site.node.write(
                "history.csv",
                "warehouse_name,query_text,start_time,end_time\nWH,select %s,2026-03-01 00:00:00,2026-03-01 20:00:00\n"
                        .formatted("a_long_name".repeat(100)));
        logInAt("/cost");
        String report = find("#advice")
                .getText()
                .replace("SOURCE", "db")
                .replace("TABLE_OF_QUERIES", "history\n      by: [query]")
                .replace("DESTINATION", "pager");
        awaitText("#own-cost", "1,440");
        site.node.write("rules/cost.yaml", report).reload(TestNode.DEEP.replace("1m", "2m"));
        refresh();
        awaitText("#own-cost", "720");

        tapTwice(".heading button");

        awaitText(".stacked", "select a_long_name");

        assertNothingIsCutOff();
        width(PHONE);
        assertNothingIsCutOff();
    }
}
