package dev.belfry.notifiers.slack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Someone pressed a button of an incident's message.
 *
 * @param at when they pressed it, which a replay of the click repeats
 * @param user Slack's id of the person
 * @param message the message as they saw it, in JSON
 */
public record Click(
        Button button,
        String monitor,
        String incident,
        Instant at,
        String user,
        String channel,
        String ts,
        String message) {

    public enum Button {
        ACKNOWLEDGE("Acknowledge"),
        SILENCE("Silence 1h"),
        FALSE_ALARM("False alarm");

        public static final Duration SILENCE_LASTS = Duration.ofHours(1);

        final String label;

        Button(String label) {
            this.label = label;
        }
    }

    /** What a button carries, so that any node can tell what it is for. */
    static String valueFor(Notification notification) {
        return notification.incident() + " " + notification.monitor();
    }

    /** Empty for any other interaction. */
    static Optional<Click> of(JsonNode payload) {
        JsonNode action = payload.at("/actions/0");
        String[] value = action.path("value").asText().split(" ", 2);
        Instant at = Instant.ofEpochMilli(Math.round(action.path("action_ts").asDouble() * 1000));
        return Stream.of(Button.values())
                .filter(button ->
                        Text.lowerCase(button).equals(action.path("action_id").asText()))
                .filter(button -> payload.path("type").asText().equals("block_actions") && value.length == 2)
                .findFirst()
                .map(button -> new Click(
                        button,
                        value[1],
                        value[0],
                        action.has("action_ts") ? at : Instant.now(),
                        payload.at("/user/id").asText(),
                        payload.at("/container/channel_id")
                                .asText(payload.at("/channel/id").asText()),
                        payload.at("/container/message_ts")
                                .asText(payload.at("/message/ts").asText()),
                        payload.path("message").toString()));
    }
}
