package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.alerting.delivery.Destinations;
import dev.belfry.notifiers.Notifier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the console says when destinations fail. The real notifiers send to stand-ins on this machine. */
class DeliveryBrowserTest extends InBrowser {
    private static final String DESTINATIONS = """
            destinations:
              pd: {type: pagerduty, routing_key: 0123456789abcdef0123456789abcdef, url: 'URL/pagerduty'}
              slack-hook: {type: slack, webhook_url: 'URL/slack-hook'}
              slack-bot: {type: slack, token: xoxb-test-token, channel: '#data', api_url: 'URL/slack-bot'}
              teams: {type: msteams, webhook_url: 'URL/teams'}
              hook: {type: webhook, url: 'URL/hook'}
              sns: {type: sns, topic_arn: 'arn:aws:sns:us-east-1:123456789012:pages', endpoint: 'URL', access_key_id: test-id, secret_access_key: test-secret}
              mail: {type: email, host: 127.0.0.1, port: PORT, tls: none, user: belfry, password: test-password, from: belfry@example.com, to: [data@example.com]}
            """;
    private static final List<String> NAMES = List.of("pd", "slack-hook", "slack-bot", "teams", "hook", "sns", "mail");

    private final GreenMail mail = new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp"));
    private HttpServer receiver;
    private volatile int status;

    @BeforeEach
    void startReceivers() throws IOException {
        mail.start();
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", this::answer);
        receiver.start();
    }

    @AfterEach
    void stopReceivers() {
        receiver.stop(0);
        mail.stop();
    }

    @Test
    void eachTypeOfDestinationShowsItsRejectionAndIsRetried() throws IOException {
        status = 403;
        fireAndOpenTheAlert(NAMES);
        assertThat(texts(".hero .notice")).hasSameSizeAs(NAMES);
        assertThat(NAMES)
                .allSatisfy(name -> assertThat(find(".hero").getText()).contains("to " + name + " was rejected"));

        find(".hero .notice button").click();
        awaitAttempt("rejected (");

        status = 200;
        mail.setUser("belfry@example.com", "belfry", "test-password");
        // Long enough for each rate limit, and too short for Belfry to retry by itself.
        site.node.world().now = site.node.world().now.plusSeconds(5);
        find(".heading button").click();
        patiently().untilAsserted(() -> {
            site.node.look();
            refresh();
            assertThat(find(".segments").getText()).contains("Rejected (0)");
        });
        assertThat(texts(".alerts code")).isEmpty();
        assertThat(mail.getReceivedMessages()).hasSize(1);
        open("/?q=monitor%3Ddeep");
        assertThat(find(".alerts").getText()).doesNotContain("been told");
    }

    @Test
    void aDestinationThatIsDownIsRetriedFromItsAlertAndFromDeliveries() throws IOException {
        status = 503;
        fireAndOpenTheAlert(List.of("hook"));
        awaitText(".hero .notice", "has not got through");

        find(".hero .notice button").click();
        awaitAttempt("not delivered yet");

        status = 200;
        find(".alerts button").click();
        awaitAttempt("delivered at attempt 3");
        assertThat(texts(".alerts code")).isEmpty();
    }

    private void fireAndOpenTheAlert(List<String> who) throws IOException {
        String destinations = DESTINATIONS
                .replace("URL", "http://127.0.0.1:" + receiver.getAddress().getPort())
                .replace("PORT", String.valueOf(mail.getSmtp().getPort()));
        var node = new TestNode(home, "monitors: []")
                .reconfigure("web: {", "web: {token: " + Site.TOKEN + ", ")
                .reconfigure("destinations:\n", destinations)
                .restart()
                .reload(TestNode.DEEP.replace("[pager]", who.toString()));
        node.world().receiver = heard -> {
            try (Notifier notifier =
                    Destinations.open(node.engine().config().destinations().get(heard.to()))) {
                return notifier.send(heard.notification(), null, null);
            }
        };
        site = new Site(node).after("orders,50");

        logInAt("/?q=monitor%3Ddeep");
        awaitText(".alerts", "Nobody has been told");
        find(".alerts .name").click();
        awaitText(".standing", "Nobody has been told");
    }

    /** The clock stands still, so only the button can have made the notification due again. */
    private void awaitAttempt(String outcome) {
        awaitText("#retried", "trying again");
        site.node.look();
        awaitText("#retried", outcome);
    }

    private void answer(HttpExchange call) throws IOException {
        String path = call.getRequestURI().getPath();
        String service = path.equals("/") ? "sns" : path.split("/", -1)[1];
        boolean accepts = status == 200;
        String body = switch (service) {
            case "pagerduty" -> accepts ? "{\"status\": \"success\"}" : "{\"message\": \"Invalid routing key\"}";
            case "slack-bot" ->
                accepts
                        ? "{\"ok\": true, \"channel\": \"C1\", \"ts\": \"1.1\"}"
                        : "{\"ok\": false, \"error\": \"not_in_channel\"}";
            case "sns" ->
                accepts
                        ? "<PublishResponse><PublishResult><MessageId>1</MessageId></PublishResult></PublishResponse>"
                        : "<ErrorResponse><Error><Code>AuthorizationError</Code></Error></ErrorResponse>";
            default -> accepts ? "ok" : "refused";
        };
        call.getRequestBody().readAllBytes();
        call.sendResponseHeaders(service.equals("slack-bot") ? 200 : status, body.length());
        call.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        call.close();
    }
}
