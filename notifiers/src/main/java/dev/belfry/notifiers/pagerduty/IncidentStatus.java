package dev.belfry.notifiers.pagerduty;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.notifiers.text.Text;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * What has become of an incident in PagerDuty.
 *
 * @param person who made it so; null if a timeout or an integration did, as with Belfry's own events
 * @param at when it became so
 */
public record IncidentStatus(State state, @Nullable String person, Instant at) {

    public enum State {
        TRIGGERED,
        ACKNOWLEDGED,
        RESOLVED
    }

    static IncidentStatus of(JsonNode incident) {
        Instant changed = time(incident.path("last_status_change_at"));
        String changer = person(incident.path("last_status_change_by"));
        return switch (incident.path("status").asText()) {
            case "resolved" -> new IncidentStatus(State.RESOLVED, changer, changed);
            case "acknowledged" -> {
                for (JsonNode acknowledgement : incident.path("acknowledgements")) {
                    String person = person(acknowledgement.path("acknowledger"));
                    if (person != null) {
                        yield new IncidentStatus(State.ACKNOWLEDGED, person, time(acknowledgement.path("at")));
                    }
                }
                yield new IncidentStatus(State.ACKNOWLEDGED, changer, changed);
            }
            default -> new IncidentStatus(State.TRIGGERED, null, changed);
        };
    }

    private static @Nullable String person(JsonNode agent) {
        return agent.path("type").asText().matches("user(_reference)?")
                ? Text.line(agent.path("summary").asText(agent.path("id").asText()), 100)
                : null;
    }

    private static Instant time(JsonNode text) {
        try {
            return OffsetDateTime.parse(text.asText()).toInstant();
        } catch (DateTimeParseException e) {
            return Instant.EPOCH;
        }
    }
}
