package dev.belfry.engine.alerting.delivery;

import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.belfry.engine.alerting.store.TestState;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.alerting.store.outbox.Outgoing;
import dev.belfry.engine.alerting.store.outbox.Routes;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Level;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.destinations.Email;
import dev.belfry.rules.destinations.Log;
import dev.belfry.rules.destinations.MsTeams;
import dev.belfry.rules.destinations.PagerDuty;
import dev.belfry.rules.destinations.SlackBot;
import dev.belfry.rules.destinations.SlackWebhook;
import dev.belfry.rules.destinations.Sns;
import dev.belfry.rules.destinations.Webhook;
import dev.belfry.rules.environment.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The courier with the real notifiers. */
class DestinationsTest {
    private final WireMockServer service =
            new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());
    private Instant now = Instant.parse("2026-05-01T00:00:00Z");
    private StateDatabase database;

    @BeforeEach
    void open(@TempDir Path scratch) {
        service.start();
        database = StateDatabase.open(TestState.SQLITE.fresh(scratch));
    }

    @AfterEach
    void close() {
        database.close();
        service.stop();
    }

    @Test
    void slackThrottlingIsWaitedOut() {
        DestinationConfig slack =
                Messages.destination("out", DestinationConfig.Type.SLACK, null, new SlackWebhook(new Secret(url())));
        service.stubFor(post("/in").willReturn(status(429).withHeader("Retry-After", "2")));
        try (OutboxSender sender = sender(slack)) {
            add(Event.TRIGGER);
            add(Event.RESOLVE);
            assertThat(sender.deliverDue()).isEqualTo(1);

            service.stubFor(post("/in").willReturn(ok("ok")));
            now = now.plusSeconds(1);
            assertThat(sender.deliverDue()).isZero();
            now = now.plusSeconds(1);
            assertThat(sender.deliverDue()).isEqualTo(2);
            assertThat(sender.counts()).containsEntry("out", new AttemptCounts(2, 1, 0));
        }
    }

    @Test
    void theResolveUsesTheRoutingKeyOfItsTrigger() {
        service.stubFor(post("/in").willReturn(status(202)));
        for (Event event : List.of(Event.TRIGGER, Event.RESOLVE)) {
            Secret key = new Secret("key-at-" + event);
            try (OutboxSender sender = sender(Messages.destination(
                    "out", DestinationConfig.Type.PAGERDUTY, null, new PagerDuty(key, url(), null)))) {
                add(event);
                sender.deliverDue();
            }
        }
        assertThat(service.getAllServeEvents())
                .hasSize(2)
                .allMatch(served -> served.getRequest().getBodyAsString().contains("key-at-TRIGGER"));
    }

    @Test
    void everyKindOfDestinationIsRememberedAsItWas() {
        Secret secret = new Secret("secret");
        DestinationConfig.RateLimit limit = new DestinationConfig.RateLimit(120, Duration.ofMinutes(1));
        Map<String, DestinationConfig> all = Stream.of(
                        Messages.destination(
                                "a",
                                DestinationConfig.Type.PAGERDUTY,
                                limit,
                                new PagerDuty(secret, url(), new PagerDuty.Api(secret, url(), Duration.ofSeconds(30)))),
                        Messages.destination("b", DestinationConfig.Type.SLACK, null, new SlackWebhook(secret)),
                        Messages.destination(
                                "c", DestinationConfig.Type.SLACK, null, new SlackBot(secret, "#x", url(), secret)),
                        Messages.destination(
                                "d",
                                DestinationConfig.Type.EMAIL,
                                null,
                                new Email(
                                        "127.0.0.1",
                                        25,
                                        Email.Tls.NONE,
                                        "u",
                                        secret,
                                        new Email.OAuth(url(), "id", secret, null, secret),
                                        "a@example.com",
                                        List.of("b@example.com"))),
                        Messages.destination(
                                "e",
                                DestinationConfig.Type.WEBHOOK,
                                null,
                                new Webhook(secret, Map.of("X-Key", secret), secret)),
                        Messages.destination(
                                "f", DestinationConfig.Type.SNS, null, new Sns("arn", url(), "id", secret)),
                        Messages.destination("h", DestinationConfig.Type.MSTEAMS, null, new MsTeams(secret)),
                        Messages.destination("g", DestinationConfig.Type.LOG, null, new Log()))
                .collect(Collectors.toMap(Destinations::route, destination -> destination));
        assertThat(all)
                .hasSize(Stream.of(DestinationConfig.Type.values())
                        .mapToInt(type -> type.kind().settings().size())
                        .sum());

        assertThat(Routes.register(database, all, now)).isEmpty();

        assertThat(Routes.register(database, Map.of(), now)).isEqualTo(all);
    }

    private String url() {
        return "http://127.0.0.1:" + service.port() + "/in";
    }

    private OutboxSender sender(DestinationConfig destination) {
        return new OutboxSender(database, List.of(destination), Destinations::open, () -> now);
    }

    private void add(Event event) {
        Outgoing message = Messages.message("out", event, "a", Level.CRITICAL, now);
        database.change(handle -> new Outbox(database).add(handle, List.of(message)));
    }
}
