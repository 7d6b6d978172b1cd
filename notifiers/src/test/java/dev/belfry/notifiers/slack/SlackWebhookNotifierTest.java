package dev.belfry.notifiers.slack;

import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import dev.belfry.notifiers.HttpNotifierContract;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.Samples;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SlackWebhookNotifierTest extends HttpNotifierContract {
    @Override
    protected Notifier notifier(int port, Duration timeout) {
        return new SlackWebhookNotifier(url(port, "/services/" + SECRET), timeout);
    }

    @Override
    protected ResponseDefinitionBuilder success() {
        return ok("ok");
    }

    @Override
    protected String error(String message) {
        return message;
    }

    @Test
    void everyEventButAnAcknowledgementIsAMessage() {
        deliver(
                Samples.of(Event.TRIGGER),
                Samples.of(Event.REMINDER),
                Samples.of(Event.ACKNOWLEDGE),
                Samples.of(Event.RESOLVE),
                Samples.report());

        assertThat(bodies())
                .extracting(body -> body.path("text").asText())
                .containsExactly(
                        "[CRITICAL] " + Samples.SUMMARY,
                        "[CRITICAL] Still firing: " + Samples.SUMMARY,
                        "Resolved: " + Samples.SUMMARY,
                        "Weekly loads");
    }

    @Test
    void theCauseNamesSlacksErrorCode() {
        answer(status(410).withBody("channel_is_archived"));

        assertFails(send(Samples.of(Event.TRIGGER), null), Rejected.class, "channel_is_archived");
    }

    @Test
    void aMalformedUrlIsNotQuoted() {
        var notifier = new SlackWebhookNotifier("services/" + SECRET, PATIENT);

        assertFails(notifier.send(Samples.of(Event.TRIGGER), null, null), Rejected.class, "not a valid http");
    }

    @Test
    void aWebPageUnderHttp200IsNoDelivery() {
        answer(status(200).withBody("<!DOCTYPE html><title>Sign in</title>"));

        assertFails(send(Samples.of(Event.TRIGGER), null), RetryLater.class, "web page");
    }
}
