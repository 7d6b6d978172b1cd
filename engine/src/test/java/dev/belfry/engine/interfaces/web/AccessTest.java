package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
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
        assertThat(site.new Visitor("belfry_session=" + ticket).get("/").status())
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
    void usedLinksAreForgottenOnceTheyAreLongExpired() throws IOException {
        site.form("/login", "ticket=" + ticket());
        site.node.world().now = site.node.world().now.plus(Duration.ofDays(2));
        String latest = ticket();

        site.form("/login", "ticket=" + latest);

        assertThat(site.node.engine().store().state().notes().committed().keySet())
                .filteredOn(note -> note.contains("ticket"))
                .singleElement()
                .asString()
                .endsWith(latest);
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
    void aLoginHoldsOnEveryNodeWithTheSameTokenForThirtyDays() throws IOException {
        Site.Visitor visitor = site.login(Site.TOKEN);
        try (var same = new Site(home.resolve("b"), TestNode.DEEP);
                var changed =
                        new Site(home.resolve("c"), TestNode.DEEP, "another-full-token", "http://belfry.example.com")) {
            assertThat(same.new Visitor(visitor.cookie).get("/").status()).isEqualTo(200);
            assertThat(changed.new Visitor(visitor.cookie).get("/").status()).isEqualTo(401);
        }
        site.node.world().now = site.node.world().now.plus(Duration.ofDays(30));
        assertThat(visitor.get("/").status()).isEqualTo(401);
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
        assertThat(site.new Visitor(reader.cookie.replace("READ", "WRITE"))
                        .get("/")
                        .status())
                .isEqualTo(401);
        assertThat(reader.post("/logout").cookie("belfry_session")).isEqualTo("belfry_session=");
    }

    private String ticket() throws IOException {
        return site.api("GET", "/login-link", "").json().get("path").asText().substring("/login#".length());
    }
}
