package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
    private static final List<String> ACTIONS = List.of(
            "/acknowledge",
            "/silence",
            "/end-silence",
            "/retry",
            "/retry-all",
            "/dismiss",
            "/read-history",
            "/read-cost",
            "/check",
            "/backtest");

    @TempDir
    Path home;

    private Site site;

    @BeforeEach
    void start() throws IOException {
        site = new Site(home.resolve("a"), TestNode.DEEP).after("orders,50");
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void aStrangerSeesTheLoginPageAndNoData() {
        for (String page : Stream.concat(PagesTest.PAGES.stream(), Stream.of("/monitors/deep", site.linkedPage()))
                .toList()) {
            Site.Answer answer = site.get(page);
            assertThat(answer.status()).as(page).isEqualTo(401);
            assertThat(answer.body()).contains("Log in to Belfry").doesNotContain("orders");
        }
        assertThat(ACTIONS)
                .allSatisfy(action -> assertThat(site.form(action, "").status()).isEqualTo(401));
    }

    @Test
    void aLoginLinkHoldsNoTokenAndWorksForTenMinutes() throws IOException {
        String path =
                site.api("GET", "/login-link?name=x", "").json().get("path").asText();
        String ticket = path.substring("/login#".length());

        assertThat(path).startsWith("/login#").doesNotContain(Site.TOKEN);
        assertThat(site.new Visitor(site.login(Site.TOKEN).cookie.replaceFirst("=.*", "=" + ticket))
                        .get("/")
                        .status())
                .isEqualTo(401);
        assertThat(site.form("/login", "ticket=" + ticket).status()).isEqualTo(303);
        String unused = ticket();

        site.node.world().now = site.node.world().now.plus(Duration.ofMinutes(10));
        assertThat(site.form("/login", "ticket=" + unused).body()).contains("That link has expired");
    }

    @Test
    void aLoginLinkLetsOneBrowserInEvenAcrossARestart() throws IOException {
        String form = "ticket=" + ticket();
        String another = "ticket=" + ticket();

        String cookie = site.form("/login", form).cookie("belfry_session");

        assertThat(site.form("/login", form).body()).contains("was used already");
        Site.Answer again = site.form("/login", form, "Cookie", cookie);
        assertThat(again.status()).isEqualTo(303);
        assertThat(again.header("Set-Cookie")).isEmpty();
        site.close();
        site = new Site(home.resolve("a"), TestNode.DEEP);
        assertThat(site.form("/login", form).status()).isEqualTo(401);
        assertThat(site.form("/login", another).status()).isEqualTo(303);
    }

    @Test
    void theFormThatUsedALinkMayBeSentAgainForAMinuteButNoOther() throws IOException {
        String link = "ticket=" + ticket();
        site.form("/login", link + "&submission=first");

        assertThat(site.form("/login", link + "&submission=first").status()).isEqualTo(303);
        assertThat(site.form("/login", link + "&submission=another").status()).isEqualTo(401);
        assertThat(site.form("/login", link).status()).isEqualTo(401);
        site.node.minute();
        assertThat(site.form("/login", link + "&submission=first").status()).isEqualTo(401);
    }

    @Test
    void aFormActsOnceEvenIfItIsSentManyTimesAtOnceOrAfterARestart() throws IOException {
        Site.Visitor visitor = site.login(Site.TOKEN);
        String form = "proof=" + visitor.proof() + "&monitor=deep&for=1h&reason=r&author=a&submission=";

        assertThat(Stream.generate(() -> CompletableFuture.supplyAsync(
                                () -> site.form("/silence", form + "first", "Cookie", visitor.cookie),
                                work -> new Thread(work).start()))
                        .limit(6)
                        .toList())
                .allSatisfy(answer -> assertThat(answer.join().status()).isEqualTo(303));
        site.close();
        site = new Site(home.resolve("a"), TestNode.DEEP);
        assertThat(site.form("/silence", form + "first", "Cookie", visitor.cookie)
                        .status())
                .isEqualTo(303);
        assertThat(site.api("GET", "/silences", "").json()).hasSize(1);

        site.form("/silence", form + "second", "Cookie", visitor.cookie);
        assertThat(site.api("GET", "/silences", "").json()).hasSize(2);
    }

    @Test
    void aFormThatWasRefusedIsTriedAgainWhenItIsSentAgain() throws IOException {
        Site.Visitor visitor = site.login(Site.TOKEN);
        String[] form = {"monitor", "later", "for", "1h", "reason", "r", "author", "a", "submission", "first"};
        assertThat(visitor.post("/silence", form).status()).isEqualTo(404);

        site.node.reload(TestNode.DEEP.replace("deep", "later"));
        visitor.post("/silence", form);

        assertThat(site.api("GET", "/silences", "").json()).hasSize(1);
    }

    @Test
    void theStateHoldsNoSecretAndForgetsWhatHasExpired() throws IOException {
        ticket();
        site.login(Site.TOKEN);
        site.node.world().now = site.node.world().now.plus(Duration.ofDays(30));

        String cookie = site.form("/login", "ticket=" + ticket()).cookie("belfry_session");

        List<String> rows = site.node
                .engine()
                .store()
                .database()
                .read(handle -> handle.select("select id || body from sessions")
                        .mapTo(String.class)
                        .list());
        assertThat(rows).singleElement().asString().doesNotContain(Site.TOKEN, cookie.replaceFirst(".*=", ""));
    }

    @Test
    void theDemosLinkLetsManyBrowsersIn() {
        String form =
                "ticket=" + site.server.loginPath("you", Duration.ofDays(1)).substring("/login#".length());

        assertThat(site.form("/login", form).cookie("belfry_session"))
                .isNotEqualTo(site.form("/login", form).cookie("belfry_session"));
    }

    @Test
    void theCookieIsHiddenFromScriptsAndSecureUnderHttps() throws IOException {
        assertThat(site.form("/login", "token=" + Site.TOKEN).header("Set-Cookie"))
                .contains("HttpOnly", "SameSite=Lax")
                .doesNotContain("Secure", Site.TOKEN);
        try (var secure = new Site(home.resolve("b"), TestNode.DEEP, Site.TOKEN, "https://belfry.example.com")) {
            assertThat(secure.form("/login", "token=" + Site.TOKEN).header("Set-Cookie"))
                    .contains("Secure");
        }
    }

    @Test
    void aLoginOutlivesARestartAndEndsAfterThirtyDays() throws IOException {
        String cookie = site.login(Site.TOKEN).cookie;
        Instant loggedIn = site.node.world().now;
        site.close();
        site = new Site(home.resolve("a"), TestNode.DEEP);

        assertThat(site.new Visitor(cookie).get("/").status()).isEqualTo(200);
        site.node.world().now = loggedIn.plus(Duration.ofDays(30));
        assertThat(site.new Visitor(cookie).get("/").status()).isEqualTo(401);
    }

    @Test
    void changingATokenEndsItsLogins() throws IOException {
        String cookie = site.login(Site.TOKEN).cookie;
        String readers = site.login(Site.READ_TOKEN).cookie;
        site.close();
        site = new Site(home.resolve("a"), TestNode.DEEP, "another-full-token", "http://belfry.example.com");

        assertThat(site.new Visitor(cookie).get("/").status()).isEqualTo(401);
        assertThat(site.new Visitor(readers).get("/").status()).isEqualTo(200);
    }

    @Test
    void theOldCookieDoesNothingAfterLoggingOut() {
        Site.Visitor visitor = site.login(Site.TOKEN);
        String form = "monitor=deep&author=x&proof=" + visitor.proof();
        assertThat(site.form("/logout", "", "Cookie", visitor.cookie).status()).isEqualTo(403);

        visitor.post("/logout");

        assertThat(visitor.get("/").body()).contains("Log in to Belfry");
        assertThat(site.form("/acknowledge", form, "Cookie", visitor.cookie).status())
                .isEqualTo(401);
        assertThat(site.alerts().get(0).acknowledgedBy()).isNull();
    }

    @Test
    void twoBelfrysOnOneHostKeepTheirOwnCookies() throws IOException {
        try (var other = new Site(home.resolve("b"), TestNode.DEEP)) {
            List<String> cookies = List.of(site.login(Site.TOKEN).cookie, other.login(Site.TOKEN).cookie);

            assertThat(cookies).map(cookie -> cookie.replaceFirst("=.*", "")).doesNotHaveDuplicates();
            assertThat(List.of(site, other))
                    .allSatisfy(each -> assertThat(each.new Visitor(String.join("; ", cookies))
                                    .get("/")
                                    .status())
                            .isEqualTo(200));
        }
    }

    @Test
    void aWrongTokenLogsNobodyIn() {
        Site.Answer answer = site.form("/login", "token=mistyped");

        assertThat(answer.body()).contains("That token is wrong").doesNotContain("mistyped");
        assertThat(answer.header("Set-Cookie")).isEmpty();
    }

    @Test
    void aLoginLeadsOnlyToAPageOfTheConsole() {
        for (String next : List.of("https://other.example", "//other.example", "\\\\other.example", "a\r\nb")) {
            String location = site.form("/login", Site.encoded("token", Site.TOKEN, "next", next))
                    .header("Location");
            assertThat(location).startsWith("./").doesNotContain("\n");
        }
    }

    @Test
    void aFormNeedsTheProofOfItsOwnLoginAndSite() {
        Site.Visitor visitor = site.login(Site.TOKEN);
        String fields = "monitor=deep&author=x&proof=";
        String foreign = site.login(Site.READ_TOKEN).proof();

        assertThat(site.form("/acknowledge", fields, "Cookie", visitor.cookie).status())
                .isEqualTo(403);
        assertThat(site.form("/acknowledge", fields + foreign, "Cookie", visitor.cookie)
                        .status())
                .isEqualTo(403);
        assertThat(site.form(
                                "/acknowledge",
                                fields + visitor.proof(),
                                "Cookie",
                                visitor.cookie,
                                "Sec-Fetch-Site",
                                "cross-site")
                        .status())
                .isEqualTo(403);
        assertThat(site.alerts().get(0).acknowledgedBy()).isNull();

        assertThat(site.form("/acknowledge", fields + visitor.proof(), "Cookie", visitor.cookie)
                        .status())
                .isEqualTo(303);
        assertThat(site.alerts().get(0).acknowledgedBy()).isEqualTo("x");
    }

    @Test
    void theReadOnlyTokenNeitherActsNorRunsQueries() throws IOException {
        String path = site.call("GET", "/api/v1/login-link", "", "Authorization", "Bearer " + Site.READ_TOKEN)
                .json()
                .get("path")
                .asText();
        Site.Visitor reader = site.new Visitor(site.form("/login", "ticket=" + path.substring("/login#".length()))
                .cookie("belfry_session"));

        assertThat(reader.get(site.linkedPage()).body())
                .contains("orders")
                .doesNotContain("action=\"acknowledge\"", "action=\"silence\"");
        assertThat(ACTIONS)
                .allSatisfy(action -> assertThat(reader.post(action).body()).contains("may only read"));

        assertThat(reader.post("/logout").cookie("belfry_session")).endsWith("=");
    }

    private String ticket() throws IOException {
        return site.api("GET", "/login-link", "").json().get("path").asText().substring("/login#".length());
    }
}
