package dev.belfry.notifiers.msteams;

import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import dev.belfry.notifiers.HttpNotifierContract;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.Samples;
import dev.belfry.notifiers.json.Json;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TeamsNotifierTest extends HttpNotifierContract {
    private static final String PATH =
            "/workflows/1/triggers/manual/paths/invoke?sp=%2Ftriggers%2Fmanual%2Frun&sig=" + SECRET;

    @Override
    protected Notifier notifier(int port, Duration timeout) {
        return new TeamsNotifier(url(port, PATH), timeout);
    }

    @Override
    protected ResponseDefinitionBuilder success() {
        return status(202);
    }

    @Override
    protected String error(String message) {
        return Json.object().set("error", Json.object().put("message", message)).toString();
    }

    @Test
    void everyEventButAnAcknowledgementIsACardAtTheUrlAsItWasSigned() {
        deliver(Samples.of(Event.TRIGGER), Samples.of(Event.ACKNOWLEDGE), Samples.of(Event.RESOLVE), Samples.report());

        assertThat(bodies())
                .extracting(body ->
                        body.at("/attachments/0/content/body/0/inlines/0/text").asText())
                .containsExactly("CRITICAL · load-late", "RESOLVED · load-late", "REPORT · load-late");
        JsonNode attachment = bodies().get(0).at("/attachments/0");
        assertThat(attachment.path("contentType").asText()).isEqualTo("application/vnd.microsoft.card.adaptive");
        assertThat(attachment.at("/content/version").asText()).isEqualTo("1.4");
        assertThat(requests().get(0).getUrl()).isEqualTo(PATH);
    }

    @Test
    void textIsNeverInAnElementThatReadsMarkdownOrDates() {
        deliver(Samples.filledWith("[x](https://example.com) {{DATE(2024-03-01T00:00:00Z)}}", 2));

        assertThat(bodies().get(0).at("/attachments/0/content/body").findValuesAsText("type"))
                .containsOnly("RichTextBlock", "TextRun");
        assertThat(bodies().get(0).findValuesAsText("text")).noneMatch(text -> text.contains("{{DATE"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "\"", "語", "👩‍👩‍👧"})
    void theLargestPageFitsSinceTeamsDropsLargerCardsSilently(String character) {
        assertThat(AdaptiveCard.message(Samples.filledWith(character.repeat(3000), 60)).length)
                .isLessThanOrEqualTo(AdaptiveCard.MESSAGE_BYTES);
    }
}
