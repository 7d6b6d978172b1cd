package dev.belfry.notifiers.email;

import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Samples;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Delivered;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.SocketServer;
import dev.belfry.notifiers.chart.Charts;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OAuthTest {
    private static final String SECRET = "client-secret-0123";
    private static final WireMockServer issuer =
            new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());

    private final ScriptedSmtp smtp = new ScriptedSmtp(null);
    private SocketServer server;
    private Instant now = Samples.SINCE;
    private EmailNotifier notifier;

    @BeforeAll
    static void start() {
        issuer.start();
    }

    @AfterAll
    static void stop() {
        issuer.stop();
    }

    @BeforeEach
    void open() throws IOException {
        issuer.resetAll();
        smtp.replies.put("EHLO", "250-hello\r\n250 AUTH PLAIN XOAUTH2");
        server = new SocketServer(smtp::plain);
        notifier = notifier(null);
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void aTokenServesManyMailsAndIsRenewedBeforeItExpires() {
        issue("first-token");
        assertThat(sendAfter(0)).isInstanceOf(Delivered.class);
        issue("second-token");
        sendAfter(40);
        sendAfter(10);

        assertThat(smtp.logins).containsExactly(login("first-token"), login("first-token"), login("second-token"));
        assertThat(issuer.getAllServeEvents().get(0).getRequest().getBodyAsString())
                .isEqualTo("grant_type=client_credentials&client_id=belfry&client_secret=" + SECRET + "&scope=mail");
    }

    @Test
    void aRefreshTokenIsExchangedInPlaceOfTheClientsOwnCredentials() {
        notifier = notifier("refresh-0123");
        issue("first-token");

        assertThat(sendAfter(0)).isInstanceOf(Delivered.class);
        assertThat(issuer.getAllServeEvents().get(0).getRequest().getBodyAsString())
                .contains("grant_type=refresh_token", "refresh_token=refresh-0123");
    }

    @Test
    void whileTheIssuerIsDownTheOldTokenServesUntilItExpires() {
        issue("first-token");
        sendAfter(0);
        issuer.stubFor(post("/token").willReturn(status(503)));

        assertThat(sendAfter(50)).isInstanceOf(Delivered.class);
        assertThat(sendAfter(10)).isInstanceOf(RetryLater.class);
    }

    @Test
    void aRevokedTokenIsReplacedAndOnlyAFreshOneIsRefusedForGood() {
        issue("first-token");
        sendAfter(0);
        smtp.replies.put("AUTH", "535 no: ECHO");
        issue("second-token");

        assertThat(sendAfter(1)).isInstanceOf(RetryLater.class);
        SendResult fresh = sendAfter(1);
        assertThat(fresh).isInstanceOf(Rejected.class);
        assertThat(fresh.failure().orElseThrow()).endsWith("AUTH XOAUTH2 ***");
        assertThat(smtp.logins).endsWith(login("second-token"));
    }

    @Test
    void aWrongSecretIsExplainedAndNotQuoted() {
        issuer.stubFor(post("/token")
                .willReturn(status(401)
                        .withBody("{\"error\":\"invalid_client\",\"error_description\":\"" + SECRET + "\"}")));

        assertThat(sendAfter(0)).isEqualTo(new Rejected("the OAuth server answered HTTP 401: invalid_client ***"));
    }

    private EmailNotifier notifier(String refreshToken) {
        var oauth = new EmailSettings.OAuth(
                "http://127.0.0.1:" + issuer.port() + "/token", "belfry", SECRET, "mail", refreshToken);
        var settings = new EmailSettings(
                "127.0.0.1",
                server.port(),
                EmailSettings.Tls.NONE,
                "b@example.com",
                null,
                oauth,
                "b@example.com",
                List.of("a@example.com"));
        return new EmailNotifier(settings, Charts.NONE, () -> now, Duration.ofSeconds(90));
    }

    private SendResult sendAfter(int minutes) {
        now = now.plus(Duration.ofMinutes(minutes));
        return notifier.send(Samples.of(Notification.Event.TRIGGER), null, null);
    }

    private static void issue(String token) {
        issuer.stubFor(post("/token").willReturn(okJson("{\"access_token\":\"" + token + "\",\"expires_in\":3600}")));
    }

    private static String login(String token) {
        return "AUTH XOAUTH2 "
                + Base64.getEncoder()
                        .encodeToString(("user=b@example.com\1auth=Bearer " + token + "\1\1").getBytes(UTF_8));
    }
}
