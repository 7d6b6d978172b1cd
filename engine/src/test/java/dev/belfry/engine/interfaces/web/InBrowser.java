package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.engine.alerting.daemon.TestNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.chromium.ChromiumNetworkConditions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A base for tests that use the console in one headless Chromium. Each test starts its own {@link #site}. */
abstract class InBrowser {
    static final int DESKTOP = 1280;
    static final int PHONE = 390;

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    static ChromeDriver browser;

    @TempDir
    Path home;

    Site site;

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
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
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

    @AfterEach
    void noScriptFailedAndNothingWasBlocked() {
        List<LogEntry> log = browser.manage().logs().get(LogType.BROWSER).getAll();
        network(false, 0);
        width(DESKTOP);
        browser.executeScript("sessionStorage.clear()");
        browser.manage().deleteAllCookies();
        browser.get("about:blank");
        site.close();
        assertThat(log)
                .filteredOn(entry -> entry.getLevel().getName().equals("SEVERE"))
                .extracting(LogEntry::getMessage)
                .allMatch(message -> message.matches(
                        "(?s).*(status of 40[01]|ERR_INTERNET_DISCONNECTED|htmx:(afterRequest|sendError)).*"));
    }

    /** As when the tab comes back into view, which spares the wait for the next one. */
    static void refresh() {
        browser.executeScript("document.dispatchEvent(new Event('visibilitychange'))");
    }

    static void tapTwice(String selector) {
        browser.executeScript("arguments[0].click(); setTimeout(() => arguments[0].click(), 100)", find(selector));
    }

    static void network(boolean offline, int latency) {
        var conditions = new ChromiumNetworkConditions();
        conditions.setOffline(offline);
        conditions.setLatency(Duration.ofMillis(latency));
        browser.setNetworkConditions(conditions);
    }

    static void width(int pixels) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 1000, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Serves the monitor {@code deep}, of which the keys orders and clicks are firing. */
    void startWithAlerts() throws IOException {
        site = new Site(home, TestNode.DEEP).after("orders,5", "clicks,50").after("orders,70", "clicks,50");
    }

    void open(String page) {
        browser.get(site.url() + page);
    }

    /** Logs in and opens the page. */
    void logInAt(String page) {
        open(page);
        browser.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].form.name.value = 'on-call'; arguments[0].form.submit()",
                find("[name=token]"),
                Site.TOKEN);
        find(".account");
    }

    void logIn() throws IOException {
        browser.get(loginLink());
        find("#login button").click();
        awaitText("h1", "Alerts");
    }

    String loginLink() throws IOException {
        return site.url()
                + site.api("GET", "/login-link?name=on-call", "")
                        .json()
                        .get("path")
                        .asText();
    }

    void followFromAnotherSite(String page) {
        browser.get("data:text/html,<a href='" + site.url() + page + "'>Open in Belfry</a>");
        find("a").click();
    }

    static WebElement find(String selector) {
        return patiently().until(() -> browser.findElement(By.cssSelector(selector)), Objects::nonNull);
    }

    static List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /** Only code, the editor and a lineage may be wider than their place, since they scroll. */
    static void assertNothingIsCutOff() {
        assertThat((List<?>) browser.executeScript("""
                return [...document.querySelectorAll('html, .card, .scroll:not(:has(.lineage))')]
                    .filter(box => box.scrollWidth > box.clientWidth + 1)
                    .map(box => box.innerText.slice(0, 60))"""))
                .as(browser.getCurrentUrl())
                .isEmpty();
    }

    static ConditionFactory patiently() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(30))
                .atMost(PATIENCE)
                .ignoreExceptions();
    }

    static void awaitText(String selector, String text) {
        patiently()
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
