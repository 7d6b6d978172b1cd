package dev.belfry.notifiers.pagerduty;

import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static dev.belfry.notifiers.Notification.Event.ACKNOWLEDGE;
import static dev.belfry.notifiers.Notification.Event.REMINDER;
import static dev.belfry.notifiers.Notification.Event.RESOLVE;
import static dev.belfry.notifiers.Notification.Event.TRIGGER;
import static dev.belfry.notifiers.Notification.Event.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import dev.belfry.notifiers.HttpNotifierContract;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Level;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.Samples;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagerDutyNotifierTest extends HttpNotifierContract {
    @Override
    protected Notifier notifier(int port, Duration timeout) {
        return new PagerDutyNotifier(SECRET, url(port, "/old"), key -> false, timeout);
    }

    @Override
    protected ResponseDefinitionBuilder success() {
        return status(202).withBody("{\"status\":\"success\"}");
    }

    @Override
    protected String error(String message) {
        return "{\"errors\":[\"" + message + "\"]}";
    }

    @Test
    void anUpdateDoesNotReopenWhatAPersonHasResolved() {
        var notifier =
                new PagerDutyNotifier(SECRET, url(port(), "/old"), "incident-1-critical"::equalsIgnoreCase, PATIENT);
        String receipt = receiptOf(notifier.send(Samples.of(Event.TRIGGER), null, null));

        assertThat(receiptOf(notifier.send(Samples.of(Event.UPDATE), null, receipt)))
                .isEqualTo(receipt);
        assertThat(requests()).hasSize(1);
    }

    @Test
    void anIncidentKeepsOneDedupKeyFromTriggerToResolve() {
        String receipt = deliver(
                Samples.of(TRIGGER),
                Samples.of(UPDATE),
                Samples.of(REMINDER),
                Samples.of(ACKNOWLEDGE),
                Samples.of(RESOLVE));

        assertThat(field("/event_action")).containsExactly("trigger", "trigger", "trigger", "acknowledge", "resolve");
        assertThat(field("/dedup_key")).containsOnly("incident-1-CRITICAL");
        assertThat(field("/payload/severity")).containsExactly("critical", "critical", "critical", "", "");
        assertThat(receipt).doesNotContain(SECRET);
    }

    @Test
    void whoeverGotTheTriggerGetsTheRestAfterTheKeyAndUrlChange() {
        String receipt = deliver(Samples.of(TRIGGER));
        for (var event : List.of(UPDATE, ACKNOWLEDGE, RESOLVE)) {
            receipt = receiptOf(reconfigured().send(Samples.of(event), null, receipt));
        }

        assertThat(field("/routing_key")).hasSize(4).containsOnly(SECRET);
        assertThat(paths()).containsOnly("/old");
    }

    @Test
    void aReminderCallsTheNewServiceAndBothAreResolvedOnce() {
        String receipt = receiptOf(reconfigured().send(Samples.of(REMINDER), null, deliver(Samples.of(TRIGGER))));
        server.stubFor(post("/old").willReturn(status(500).withBody(error(SECRET))));

        SendResult half = reconfigured().send(Samples.of(RESOLVE), null, receipt);
        assertFails(half, RetryLater.class, "HTTP 500");
        answer(success());
        receiptOf(reconfigured().send(Samples.of(RESOLVE), null, ((RetryLater) half).receipt()));

        assertThat(paths()).containsExactly("/old", "/new", "/new", "/old", "/old");
    }

    @Test
    void aLongSummaryIsCutBetweenEmojiAndSaysSo() {
        deliver(Samples.of(TRIGGER, Level.CRITICAL, "👩‍👩‍👧".repeat(250), 1));

        assertThat(field("/payload/summary").get(0)).hasSizeBetween(1000, 1024).matches("(👩‍👩‍👧)+… \\[shortened]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"😀", "語", "\"", "\0"})
    void megabytesOfRowsStayWithinTheLimitsOfAnEvent(String character) {
        deliver(Samples.filledWith(character.repeat(3000), 60));

        assertThat(requests().get(0).getBody().length).isLessThan(512_000);
        assertThat(field("/dedup_key").get(0)).hasSizeBetween(1, 255);
        assertThat(field("/payload/source").get(0)).isNotBlank();
        assertThat(field("/payload/summary").get(0)).isNotBlank();
    }

    @Test
    void factsOfOneNameAreAllShown() {
        deliver(Samples.filledWith("owner", 2));

        JsonNode details = bodies().get(0).at("/payload/custom_details");
        assertThat(details.fieldNames()).toIterable().contains("owner", "owner (2)");
    }

    @Test
    void theCauseQuotesWhatPagerDutyObjectsTo() {
        answer(status(400).withBody("Invalid routing key"));

        assertFails(send(Samples.of(TRIGGER), null), Rejected.class, "Invalid routing key");
    }

    @Test
    void aReportPagesNobody() {
        assertFails(send(Samples.report(), null), Rejected.class, "not reports");
        assertThat(requests()).isEmpty();
    }

    private Notifier reconfigured() {
        return new PagerDutyNotifier("n".repeat(32), url(port(), "/new"), key -> false, PATIENT);
    }

    private List<String> field(String pointer) {
        return bodies().stream().map(body -> body.at(pointer).asText()).toList();
    }

    private static List<String> paths() {
        return requests().stream().map(request -> request.getUrl()).toList();
    }

    @Test
    void aWebPageUnderHttp200IsNoDelivery() {
        answer(status(200).withBody("<!DOCTYPE html><title>Sign in</title>"));

        assertFails(send(Samples.of(TRIGGER), null), RetryLater.class, "web page");
    }
}
