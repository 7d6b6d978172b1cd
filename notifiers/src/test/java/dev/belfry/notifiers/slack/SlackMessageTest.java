package dev.belfry.notifiers.slack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Level;
import dev.belfry.notifiers.Samples;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlackMessageTest {
    @Test
    void usersTextMentionsNobodyAndFormatsNothing() {
        JsonNode message = SlackMessage.full(Samples.filledWith(Samples.HOSTILE, 2), false, false);

        assertThat(message.toString())
                .contains("&lt;!channel&gt;")
                .doesNotContain("<!", "<script", "<b>", "<javascript");
        assertThat(message.path("mrkdwn").asBoolean(true)).isFalse();
        assertThat(texts(message))
                .filteredOn(text -> text.path("type").asText().equals("mrkdwn"))
                .isNotEmpty()
                .allSatisfy(text -> {
                    assertThat(text.path("verbatim").asBoolean()).isTrue();
                    assertThat(text.path("text").asText()).matches("```\n[^`]*\n```|<https://[^<>|]*\\|[^<>]*>");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "&", "語", "😀", "\"", " "})
    void theLargestMessageKeepsToBlockKitsLimits(String character) {
        JsonNode message = SlackMessage.full(Samples.filledWith(character.repeat(3000), 60), false, true);

        assertThat(message.path("blocks").size()).isLessThanOrEqualTo(50);
        assertThat(message.path("blocks").toString().getBytes(UTF_8).length).isLessThanOrEqualTo(12_000);
        assertThat(message.path("text").asText().getBytes(UTF_8).length).isLessThan(4000);
        assertThat(message.at("/blocks/0/text/text").asText()).hasSizeLessThanOrEqualTo(150);
        assertThat(message.findValues("fields"))
                .allSatisfy(fields -> assertThat(fields.size()).isBetween(1, 10));
        assertThat(texts(message))
                .allSatisfy(text -> assertThat(text.path("text").asText())
                        .hasSizeBetween(1, 3000)
                        .doesNotContainPattern("&(?!amp;|lt;|gt;)"));
        assertThat(message.toString()).contains("and 50 more");
    }

    @Test
    void thousandsOfKeysAreAFewLinesAndACount() {
        JsonNode message = SlackMessage.full(
                Samples.of(Event.TRIGGER, Level.CRITICAL, "5,000 tenants are late", 5000), false, true);

        assertThat(message.toString())
                .contains("tenant=acme: last ran 26h ago", "tenant=t9", "and 4,990 more")
                .doesNotContain("t10");
    }

    private static List<JsonNode> texts(JsonNode node) {
        var texts = new ArrayList<JsonNode>();
        if (node.has("type") && node.path("text").isTextual()) {
            texts.add(node);
        }
        node.forEach(child -> texts.addAll(texts(child)));
        return texts;
    }
}
