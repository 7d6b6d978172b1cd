package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.store.TestState;
import dev.belfry.engine.interfaces.web.login.Sessions;
import dev.belfry.rules.config.Config;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
    @TempDir
    Path home;

    private TwoTeams teams;
    private Site site;
    private StandInProvider provider;

    @BeforeEach
    void start() throws IOException {
        teams = new TwoTeams(home.resolve("a"));
        site = teams.site;
        provider = teams.provider;
        teams.minute();
    }

    @AfterEach
    void stop() {
        teams.close();
    }

    @Test
    void someoneSignsInLandsWhereTheyWantedAndActsUnderTheirOwnName() throws IOException {
        assertThat(site.get("/monitors").body()).contains("href=\"sign-in?next=.%2Fmonitors\"");

        Site.Answer back = teams.returnFrom("/sign-in?next=.%2Fmonitors", "ads-member");
        site.new Visitor(back.cookie("belfry_session")).post("/acknowledge", "monitor", "*", "author", "someone else");

        assertThat(back.header("Location")).isEqualTo("./monitors");
        assertThat(site.alerts())
                .extracting(AlertView::acknowledgedBy)
                .containsExactlyInAnyOrder("ads-member@example.com", null);
        assertThat(site.api("GET", "/audit?q=acknowledged", "").json())
                .singleElement()
                .asString()
                .contains("ads-member@example.com", "sign-in", "ads-deep [name=banners]");
    }

    @Test
    void anIdTokenThatIsNotForThisSignInIsRefused() {
        List<Consumer<JWTClaimsSet.Builder>> faults = List.of(
                claims -> claims.expirationTime(Date.from(Instant.now().minusSeconds(120))),
                claims -> claims.audience("another-client"),
                claims -> claims.issuer("http://127.0.0.1:9"),
                claims -> claims.claim("nonce", "of an earlier sign-in"),
                claims -> claims.claim("nonce", null));
        for (Consumer<JWTClaimsSet.Builder> fault : faults) {
            provider.change = fault;
            assertRefused(teams.returnFrom("/sign-in", "admin"), "ID token is not valid");
        }
        provider.change = claims -> {};
        provider.encode = claims -> new PlainJWT(claims).serialize();
        assertRefused(teams.returnFrom("/sign-in", "admin"), "ID token is not valid");
        provider.encode = claims -> provider.signed(claims, StandInProvider.newKey());
        assertRefused(teams.returnFrom("/sign-in", "admin"), "ID token is not valid");
    }

    @Test
    void aReturnWorksOnceAndOnlyInTheBrowserThatLeft() {
        provider.takesCodesTwice = true;
        Site.Answer leaving = site.get("/sign-in");
        String back = provider.authorize(leaving.header("Location"), "admin");
        String cookie = leaving.cookie("belfry_attempt");

        assertRefused(site.get(back), "another browser");
        assertRefused(
                site.call("GET", back, "", "Cookie", site.get("/sign-in").cookie("belfry_attempt")), "another browser");
        assertThat(site.call("GET", back, "", "Cookie", cookie).status()).isEqualTo(303);
        assertRefused(site.call("GET", back, "", "Cookie", cookie), "used already");
    }

    @Test
    void aNewKeyOfTheProviderIsTakenAtOnce() {
        for (int i = 0; i < 4; i++) {
            provider.rotateKey();
            assertThat(teams.signIn("admin").get("/").status()).isEqualTo(200);
        }
    }

    @Test
    void someoneRemovedFromAGroupLosesItsRightsWithinFiveMinutes() {
        for (boolean idTokens : List.of(true, false)) {
            provider.renewsIdTokens = idTokens;
            provider.groups.put("mover", List.of("recruiters"));
            Site.Visitor mover = teams.signIn("mover");
            assertThat(mover.get("/").body()).contains("salaries");

            provider.groups.put("mover", List.of());
            pass(5);
            assertThat(mover.get("/").body()).contains("You are in no team").doesNotContain("salaries");

            provider.groups.remove("mover");
            pass(5);
            assertThat(mover.get("/").status()).isEqualTo(401);
        }
    }

    @Test
    void withoutARefreshTokenALoginLastsFiveMinutes() {
        provider.givesRefreshTokens = false;
        Site.Visitor admin = teams.signIn("admin");
        pass(4);
        assertThat(admin.get("/").status()).isEqualTo(200);
        pass(1);
        assertThat(admin.get("/").status()).isEqualTo(401);
    }

    @Test
    void requestsAtOneMomentSpendTheRefreshTokenOnce() {
        Site.Visitor admin = teams.signIn("admin");
        pass(60);

        List<CompletableFuture<Integer>> pages = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> admin.get("/silences").status(), work -> new Thread(work).start()))
                .toList();

        assertThat(pages).map(CompletableFuture::join).containsOnly(200);
        assertThat(provider.renewals).hasValue(1);
    }

    @Test
    void whileTheProviderIsDownTokensWorkAndLoginsWait() {
        Site.Visitor member = teams.signIn("hr-member");
        provider.down = true;
        pass(4);
        assertThat(member.get("/").status()).isEqualTo(200);
        pass(1);

        Site.Answer waiting = member.get("/");
        assertThat(waiting.status()).isEqualTo(503);
        assertThat(waiting.body()).contains("use a token").doesNotContain("salaries");
        assertThat(teams.returnFrom("/sign-in", "admin").status()).isEqualTo(503);
        assertThat(site.login(Site.TOKEN).get("/").body()).contains("salaries");

        provider.down = false;
        assertThat(member.get("/").body()).contains("salaries");
    }

    @Test
    void anAddressCountsOnlyIfTheProviderHasVerifiedIt() {
        provider.groups.put("Named", List.of());
        assertThat(teams.signIn("Named").get("/").body()).contains("banners");

        provider.change = claims -> claims.claim("email_verified", false);
        assertThat(teams.signIn("Named").get("/").body()).doesNotContain("banners", "Named@example.com");
    }

    @Test
    void aCodeServesOnlyTheCommandLineThatAskedAndOnlyOnce() {
        String code = teams.codeFor("/sign-in?challenge=" + Sessions.challengeOf("mine"), "admin");
        String body = "{'code': '" + code + "', 'verifier': '%s'}";

        assertThat(teams.api(code, "GET", "/me", "").status()).isEqualTo(401);
        assertThat(Stream.of("theirs", "mine", "mine")
                        .map(verifier -> teams.api("", "POST", "/login", body.formatted(verifier))
                                .status()))
                .containsExactly(401, 200, 401);
    }

    @Test
    void aLoginAndItsEndHoldOnEveryNodeOfACluster() throws IOException {
        String state = "state: {url: '%s'}"
                .formatted(((Config.StateServer) TestState.POSTGRES.fresh(home))
                        .url()
                        .reveal());
        try (Site first = teams.node(home.resolve("b"), site.node.world(), state);
                Site second = teams.node(home.resolve("c"), site.node.world(), state)) {
            Site.Answer leaving = first.get("/sign-in");
            String back = provider.authorize(leaving.header("Location"), "admin");
            String cookie = second.call("GET", back, "", "Cookie", leaving.cookie("belfry_attempt"))
                    .cookie("belfry_session");
            pass(5);
            assertThat(first.new Visitor(cookie).get("/").status()).isEqualTo(200);

            second.new Visitor(cookie).post("/logout");

            assertThat(first.new Visitor(cookie).get("/").status()).isEqualTo(401);
        }
    }

    private void pass(int minutes) {
        site.node.world().now = site.node.world().now.plus(Duration.ofMinutes(minutes));
    }

    private static void assertRefused(Site.Answer answer, String cause) {
        assertThat(answer.status()).isEqualTo(401);
        assertThat(answer.body()).contains(cause);
        assertThat(answer.header("Set-Cookie")).doesNotContain("belfry_session");
    }
}
