package dev.belfry.notifiers.slack;

import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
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
import dev.belfry.notifiers.Notification.Level;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.Samples;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.chart.Chart;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.notifiers.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlackBotNotifierTest extends HttpNotifierContract {
    @Override
    protected Notifier notifier(int port, Duration timeout) {
        return new SlackBotNotifier("xoxb-" + SECRET, "#alerts", url(port, "/api"), false, Charts.NONE, timeout);
    }

    @Override
    protected ResponseDefinitionBuilder success() {
        return posted("1.10");
    }

    @Override
    protected String error(String message) {
        return Json.object()
                .put("ok", false)
                .put("error", message.replace(SECRET, "xoxb-" + SECRET))
                .toString();
    }

    @Test
    void theButtonsFollowTheIncidentsState() {
        try (var notifier = new SlackBotNotifier("xoxb", "#alerts", url(port(), "/api"), true, Charts.NONE, PATIENT)) {
            String receipt = null;
            for (var event : List.of(TRIGGER, ACKNOWLEDGE, RESOLVE)) {
                receipt = receiptOf(notifier.send(Samples.of(event), null, receipt));
            }
        }

        assertThat(bodies())
                .extracting(body -> String.join(" ", body.findValuesAsText("action_id")))
                .containsExactly("acknowledge silence false_alarm", "silence false_alarm", "false_alarm", "");
    }

    @Test
    void theChartFollowsThePageIntoItsThreadAndNeverHoldsItUp() throws InterruptedException {
        server.stubFor(post("/api/files.getUploadURLExternal")
                .willReturn(
                        okJson("{\"ok\":true,\"file_id\":\"F1\",\"upload_url\":\"" + url(port(), "/upload") + "\"}")));
        var drawn = new CompletableFuture<Optional<Chart>>();
        try (var notifier =
                new SlackBotNotifier("xoxb", "#alerts", url(port(), "/api"), false, page -> drawn.join(), PATIENT)) {
            receiptOf(notifier.send(Samples.of(TRIGGER), null, null));
            drawn.complete(Optional.of(Samples.chart()));
            while (requests().size() < 4) {
                Thread.sleep(20);
            }
        }

        assertThat(received().get(1)).contains("length=" + Samples.chart().png().length);
        assertThat(requests().get(2).getBody()).isEqualTo(Samples.chart().png());
        assertThat(received().get(3)).contains("channel_id=C1", "thread_ts=1.10", "F1");
    }

    @Test
    void anIncidentIsOneMessageWithItsNewsInTheThread() {
        deliver(Samples.of(TRIGGER), Samples.of(ACKNOWLEDGE), Samples.of(UPDATE), Samples.of(RESOLVE));

        assertThat(calls())
                .containsExactly(
                        "post #alerts: 🔴 CRITICAL",
                        "edit C1 1.10: 👀 ACKNOWLEDGED",
                        "edit C1 1.10: 👀 ACKNOWLEDGED",
                        "reply C1 1.10",
                        "edit C1 1.10: ✅ RESOLVED",
                        "reply C1 1.10");
        assertThat(requests().get(0).getHeader("Authorization")).isEqualTo("Bearer xoxb-" + SECRET);
    }

    @Test
    void aRiseInSeverityAndAReminderAreShownToTheChannel() {
        deliver(Samples.of(TRIGGER, Level.WARNING), Samples.of(ACKNOWLEDGE), Samples.of(TRIGGER), Samples.of(REMINDER));

        assertThat(calls())
                .endsWith(
                        "edit C1 1.10: 🔴 CRITICAL",
                        "broadcast C1 1.10",
                        "edit C1 1.10: 🔴 CRITICAL",
                        "broadcast C1 1.10");
    }

    @Test
    void nothingIsPostedUntilTheEditHasSucceeded() {
        String receipt = deliver(Samples.of(TRIGGER));
        server.stubFor(post("/api/chat.update").willReturn(status(429)));
        assertFails(send(Samples.of(RESOLVE), receipt), RetryLater.class, "429");
        answer(success());
        receiptOf(send(Samples.of(RESOLVE), receipt));

        assertThat(calls())
                .containsExactly(
                        "post #alerts: 🔴 CRITICAL",
                        "edit C1 1.10: ✅ RESOLVED",
                        "edit C1 1.10: ✅ RESOLVED",
                        "reply C1 1.10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"message_not_found", "cant_update_message", "edit_window_closed", "is_archived"})
    void aMessageThatIsGoneIsPostedAfreshAndCarriesTheThread(String code) {
        String receipt = deliver(Samples.of(TRIGGER));
        answer(posted("2.20"));
        server.stubFor(post("/api/chat.update").willReturn(ok(error(code))));
        receipt = receiptOf(send(Samples.of(UPDATE), receipt));
        answer(success());
        receiptOf(send(Samples.of(RESOLVE), receipt));

        assertThat(calls()).endsWith("post #alerts: 🔴 CRITICAL", "edit C1 2.20: ✅ RESOLVED", "reply C1 2.20");
    }

    @Test
    void theAuthorsChannelReplacesTheDefault() {
        receiptOf(notifier(port(), PATIENT).send(Samples.report(), "#billing", null));

        assertThat(calls()).containsExactly("post #billing: 📊 REPORT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ratelimited", "service_unavailable", "internal_error", "team_added_to_org"})
    void passingErrorsUnderHttp200AreTriedLater(String code) {
        answer(ok(error(code)));

        assertFails(send(Samples.of(TRIGGER), null), RetryLater.class, code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"not_in_channel", "invalid_auth", "missing_scope"})
    void lastingErrorsUnderHttp200AreFinal(String code) {
        answer(ok(error(code)));

        assertFails(send(Samples.of(TRIGGER), null), Rejected.class, code);
    }

    @Test
    void aProxysPageIsNotTakenForSuccess() {
        answer(ok("<html>Please log in</html>"));

        assertFails(send(Samples.of(TRIGGER), null), RetryLater.class, "not from Slack");
    }

    private static ResponseDefinitionBuilder posted(String ts) {
        return ok("{\"ok\":true,\"channel\":\"C1\",\"ts\":\"" + ts + "\"}");
    }

    private static List<String> calls() {
        return requests().stream()
                .map(request -> call(request.getUrl(), Json.read(request.getBodyAsString())))
                .toList();
    }

    private static String call(String url, JsonNode body) {
        String channel = body.path("channel").asText();
        String status = body.at("/blocks/0/text/text").asText().replace(" · load-late", "");
        if (url.equals("/api/chat.update")) {
            assertThat(body.fieldNames()).toIterable().containsOnly("channel", "ts", "text", "blocks", "parse");
            return "edit " + channel + " " + body.path("ts").textValue() + ": " + status;
        }
        assertThat(url).isEqualTo("/api/chat.postMessage");
        if (body.has("thread_ts")) {
            return (body.path("reply_broadcast").asBoolean() ? "broadcast " : "reply ") + channel + " "
                    + body.path("thread_ts").textValue();
        }
        return "post " + channel + ": " + status;
    }
}
