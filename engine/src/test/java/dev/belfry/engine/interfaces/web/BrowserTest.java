package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.view.AlertView;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

/** Logging in, and answering an alert. */
class BrowserTest extends InBrowser {
    @BeforeEach
    void start() throws IOException {
        startWithAlerts();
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
        logInAt(site.linkedPage());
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
        logInAt(site.linkedPage());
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
        open("/silences");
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
    void theOldCookieAcknowledgesNothingAfterLoggingOut() {
        logInAt(site.linkedPage());
        String tab = browser.getWindowHandle();
        var cookies = browser.manage().getCookies();
        browser.switchTo().newWindow(WindowType.TAB);
        open("/");
        find(".account button").click();
        awaitText("h1", "Log in");
        browser.close();
        browser.switchTo().window(tab);
        cookies.forEach(browser.manage()::addCookie);

        browser.executeScript("document.querySelector('#acknowledge button')?.click()");

        patiently().until(() -> find("body").getText().matches("(?s).*(Log in to|logged out).*"));
        assertThat(site.alerts()).extracting(AlertView::acknowledgedBy).containsOnlyNulls();
    }

    @Test
    void aSilenceSaysWhatItMatchesAndIsMadeOnceIfItsAnswerIsLost() throws IOException {
        logInAt("/silences");
        find("[name=monitor]").sendKeys("deep");
        find("[name=key]").sendKeys("name=ORDERS");
        awaitText("#matches", "Letter case counts");
        find("[name=reason]").sendKeys("a known backlog");
        browser.executeAsyncScript("""
                const [form, done] = arguments;
                fetch(form.action, {method: 'POST', body: new URLSearchParams(new FormData(form))}).then(() => done())""", find("#new-silence"));

        find("#new-silence button").click();

        awaitText("#silences", "a known backlog");
        assertThat(site.api("GET", "/silences", "").json()).hasSize(1);
    }

    @Test
    void aRetiredKeyIsForgottenOnAPhone() {
        site.node.runs("10:00,old-job,failed").reload("""
                monitors: [{name: failed, which: {table: runs, time: ts, by: job}, what: {sql: status = 'failed', window: 1h, latest: true}, every: 1m, who: pager}]""");
        site.after("orders,0");
        width(PHONE);
        logInAt("/?q=job%3Dold-job");
        find(".alerts .name").click();
        find("#forget summary").click();
        assertNothingIsCutOff();

        find("#forget button").click();

        awaitText(".lead", "forgotten by on-call");
    }
}
