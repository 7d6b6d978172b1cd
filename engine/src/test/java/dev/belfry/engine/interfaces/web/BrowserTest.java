package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.querying.source.TestPostgres;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.chromium.ChromiumNetworkConditions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** One headless Chromium, used as on-call would. */
class BrowserTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static ChromeDriver browser;
    private Site site;

    /** Both programs are named, so that Selenium downloads nothing. */
    @BeforeAll
    static void openBrowser() {
        Optional<File> chromium = onPath("chromium").or(() -> onPath("chromium-browser"));
        Optional<File> driver = onPath("chromedriver");
        assumeTrue(
                (chromium.isPresent() && driver.isPresent()) || "true".equals(System.getenv("CI")),
                "the browser tests are skipped: Chromium is not installed (apt-get install chromium chromium-driver)");
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.orElseThrow(() -> new AssertionError("CI needs chromium on the PATH")))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1280,1000");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                driver.orElseThrow(() -> new AssertionError("CI needs chromedriver on the PATH")))
                        .build(),
                options);
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        site = new Site(home, TestNode.DEEP).after("orders,5", "clicks,50").after("orders,70", "clicks,50");
    }

    @AfterEach
    void noScriptFailedAndNothingWasBlocked() {
        List<LogEntry> log = browser.manage().logs().get(LogType.BROWSER).getAll();
        network(false, 0);
        browser.manage().deleteAllCookies();
        browser.get("about:blank");
        site.close();
        assertThat(log)
                .filteredOn(entry -> entry.getLevel().getName().equals("SEVERE"))
                .extracting(LogEntry::getMessage)
                .allMatch(message -> message.matches(
                        "(?s).*(status of 40[01]|ERR_INTERNET_DISCONNECTED|htmx:(afterRequest|sendError)).*"));
    }

    @Test
    void aLoginLinkLeavesNothingInTheAddressBar() throws IOException {
        logIn();

        assertThat(browser.getCurrentUrl()).isEqualTo(site.url() + "/");
        assertThat(browser.executeScript("return document.cookie")).isEqualTo("");

        find(".account button").click();
        awaitText("h1", "Log in");
        browser.get(site.url());
        awaitText("h1", "Log in");
    }

    @Test
    void aPageIsMarkedAndItsMonitorTunedFromTheReview(@TempDir Path home) throws IOException {
        site.close();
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
        logIn();
        browser.get(site.url() + site.linkedPage());
        find("#mark summary").click();
        find("#mark [name=note]").sendKeys("a bad deploy");
        find("#mark [value=real]").click();
        awaitText("#timeline", "as real: a bad deploy");

        browser.get(site.url() + "/review");
        find("[hx-post=tune] button").click();
        awaitText("#tuning", "With above: 200, spiky would have sent 1 page in place of 4.");
    }

    @Test
    void aPreviewThatRunsScriptsDoesNotUseUpALoginLink() throws IOException {
        String link = loginLink();
        browser.get(link);
        awaitText("#by-link", "This link logs you in");
        browser.get("about:blank");

        browser.get(link);
        awaitText("#by-link", "This link logs you in");
        browser.switchTo().activeElement().sendKeys(Keys.ENTER);

        awaitText("h1", "Alerts");
    }

    @Test
    void aNotificationsLinkLandsOnItsAlertAfterTheTokenIsTyped() {
        followFromAnotherSite(site.linkedPage());
        find("[name=token]").sendKeys(Site.TOKEN, Keys.ENTER);

        awaitText(".lead", "is 70, above 10");
        assertThat(find(".chart canvas").isDisplayed()).isTrue();
    }

    @Test
    void aNotificationsLinkLandsOnItsAlertAfterALoginLinkAndFromThenOn() throws IOException {
        followFromAnotherSite(site.linkedPage());
        awaitText("h1", "Log in");
        browser.get(loginLink());
        find("#login button").click();
        awaitText(".lead", "is 70, above 10");

        followFromAnotherSite(site.linkedPage());
        awaitText(".lead", "is 70, above 10");
    }

    @Test
    void anAlertIsFoundAndAcknowledgedByKeyboard() throws IOException {
        logIn();
        find("body").sendKeys("/");
        browser.switchTo().activeElement().sendKeys("name=orders", Keys.ENTER);
        awaitText(".tile.firing b", "1");
        find(".alerts .name").sendKeys(Keys.ENTER);
        find("#acknowledge button").sendKeys(Keys.ENTER);

        awaitText("#state", "Acknowledged");
        assertThat(site.node.look()).containsExactly("acknowledge pager orders");
        assertThat(site.alerts()).extracting(AlertView::acknowledgedBy).containsExactly(null, "on-call");
    }

    @Test
    void anAlertIsSilencedAndTheSilenceEnded() throws IOException {
        logIn();
        browser.get(site.url() + site.linkedPage());
        find("#silence summary").click();
        find("#silence [name=reason]").sendKeys("a known backlog", Keys.ENTER);
        awaitText("#state", "Muted");

        find("nav [href=silences]").click();
        awaitText("#silences", "a known backlog");
        find("#silences button").click();

        awaitText("main", "Nothing is silenced");
        assertThat(site.alerts()).extracting(AlertView::muted).containsOnlyNulls();
    }

    @Test
    void aRefusedSilenceKeepsWhatWasTyped() throws IOException {
        logIn();
        find("nav [href=silences]").click();
        find("[name=monitor]").sendKeys("deep");
        find("[name=for]").sendKeys("x");
        find("[name=reason]").sendKeys("a known backlog", Keys.ENTER);
        awaitText("#new-silence [role=alert]", "2hx");

        find("[name=for]").sendKeys(Keys.BACK_SPACE, Keys.ENTER);

        awaitText("#silences", "a known backlog");
    }

    @Test
    void aRefreshKeepsWhatWasTypedAndFocusedAndSaysWhenItFails() throws IOException {
        logIn();
        browser.get(site.url() + site.linkedPage());
        awaitText("#state", "Critical");
        find("#mark summary").click();
        find("#mark [name=note]").sendKeys("half a thought");
        refresh();
        awaitText("#stale", "Updates wait while you type");
        browser.executeScript("document.querySelector('.hero .chip').focus()");

        site.after("orders,5", "clicks,50");
        refresh();
        awaitText("#state", "Resolved");
        awaitText("#timeline", "Resolved");
        assertThat(find("#mark[open] [name=note]").getDomProperty("value")).isEqualTo("half a thought");
        assertThat(browser.switchTo().activeElement().getText()).contains("orders");
        assertThat(find("#stale").isDisplayed()).isFalse();

        network(true, 0);
        refresh();
        awaitText("#stale", "Belfry does not answer");
        find("#mark [value=real]").click();
        awaitText("#mark [role=alert]", "did not answer");
    }

    @Test
    void aSecondTapOnASlowNetworkDoesNothing() throws IOException {
        browser.get(loginLink());
        network(false, 300);
        tapTwice("#login button");
        awaitText("h1", "Alerts");
        browser.get(site.url() + "/silences");
        find("[name=monitor]").sendKeys("deep");
        awaitText("#matches", "matches 2 open alerts");
        find("[name=reason]").sendKeys("a known backlog");
        tapTwice("#new-silence button");
        awaitText("#silences", "a known backlog");
        assertThat(site.api("GET", "/silences", "").json()).hasSize(1);
        tapTwice("#silences button");
        awaitText("main", "Nothing is silenced");
    }

    @Test
    void aZoomAndAHiddenKeyAreInTheAddress() throws IOException {
        logIn();
        browser.get(site.url() + "/monitors/deep");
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
        site.node
                .runs("08:00,load,ok")
                .reload(
                        "monitors: [{name: s, which: {table: runs, time: ts, by: job}, what: {slo: {freshness: 1h, objective: 95%}}, every: 1m, who: pager}]");
        site.after("orders,0");
        logIn();
        browser.get(site.url() + "/slo");
        find("[data-cells=load]").sendKeys(Keys.END);
        awaitText("#readout", "Stale from 09:00 to 10:03");
        find("[data-cells=load]").sendKeys(Keys.ARROW_LEFT);
        awaitText("#readout", "Mar 1: no data");
    }

    @Test
    void aRuleShowsItsMistakeInPlaceAndThenItsBacktest() throws IOException {
        site.node.write("runs.csv", "at\n2026-02-20T00:00:00Z\n2026-03-01T00:00:00Z\n");
        String rule =
                "monitors:\n- name: late\n  which: {table: runs, time: at}\n  every: 6h\n  who: pager\n  what:\n    freshness: 1";
        logIn();
        find("nav [href=try]").click();
        find("textarea").clear();
        find("textarea").sendKeys(rule);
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
        site.server.close();
        site = new Site(site.node
                .reconfigure("sources:", "sources:\n  pg: {type: postgres, timeout: 1s, url: '" + url + "'}")
                .restart());
        logIn();
        browser.get(site.url() + "/try");
        String rule =
                "monitors: [{name: m, which: {source: pg, table: %s, time: ts}, what: {freshness: 1h}, every: 1d, who: pager}]";
        find("option[value='1d']").click();
        browser.executeScript("arguments[0].value = arguments[1]", find("textarea"), rule.formatted("hung"));
        tapTwice("#run");
        awaitText("#outcome", "failed");
        browser.executeScript("arguments[0].value = arguments[1]", find("textarea"), rule.formatted("quick"));
        tapTwice("#run");
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(find("#outcome").getText())
                        .contains("Incidents")
                        .doesNotContain("failed"));
    }

    /** As when the tab comes back into view, which spares the wait for the next one. */
    private static void refresh() {
        browser.executeScript("document.dispatchEvent(new Event('visibilitychange'))");
    }

    private static void tapTwice(String selector) {
        browser.executeScript("arguments[0].click(); setTimeout(() => arguments[0].click(), 100)", find(selector));
    }

    private static void network(boolean offline, int latency) {
        var conditions = new ChromiumNetworkConditions();
        conditions.setOffline(offline);
        conditions.setLatency(Duration.ofMillis(latency));
        browser.setNetworkConditions(conditions);
    }

    private void logIn() throws IOException {
        browser.get(loginLink());
        find("#login button").click();
        awaitText("h1", "Alerts");
    }

    private String loginLink() throws IOException {
        return site.url()
                + site.api("GET", "/login-link?name=on-call", "")
                        .json()
                        .get("path")
                        .asText();
    }

    private void followFromAnotherSite(String page) {
        browser.get("data:text/html,<a href='" + site.url() + page + "'>Open in Belfry</a>");
        find("a").click();
    }

    private static WebElement find(String selector) {
        return await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> browser.findElement(By.cssSelector(selector)), Objects::nonNull);
    }

    private static void awaitText(String selector, String text) {
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(
                                browser.findElement(By.cssSelector(selector)).getText())
                        .contains(text));
    }

    private static Optional<File> onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }
}
