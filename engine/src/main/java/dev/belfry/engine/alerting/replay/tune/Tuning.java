package dev.belfry.engine.alerting.replay.tune;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Tuner} found.
 *
 * @param place where the monitor is written
 * @param after null if no change helps, and {@code change} is then empty
 * @param change the keys to set, each with its YAML
 * @param rule the monitor's text with the change, to paste over it; null if only {@code change} can be given
 * @param kept the incidents that any change had to keep
 * @param notes what a reader must know to trust the result
 */
public record Tuning(
        String monitor,
        String place,
        Instant from,
        Instant to,
        Counts before,
        @Nullable Counts after,
        Map<String, String> change,
        @Nullable String rule,
        List<Kept> kept,
        List<String> notes) {

    /** @param falseAlarms the incidents that were marked so */
    public record Counts(long pages, int incidents, int falseAlarms) {}

    /**
     * @param marked false for the incident that is kept because none is marked real
     * @param secondsLater how much later it fires after the change
     */
    public record Kept(@JsonUnwrapped Outcome.Firing incident, boolean marked, long secondsLater) {
        public String describe(ZoneId zone) {
            return "Still fires%s: %s%s (%s)"
                    .formatted(
                            secondsLater > 0
                                    ? ", " + Durations.format(Duration.ofSeconds(secondsLater)) + " later"
                                    : "",
                            Words.time(incident.opened(), zone),
                            incident.key().isEmpty() ? "" : " [" + incident.key() + "]",
                            marked ? "marked real" : "the worst");
        }
    }

    /** What to do with the change. */
    public String instruction() {
        return rule == null
                ? "Set those keys in the monitor at " + place + "."
                : "Paste this over the monitor at " + place + ":";
    }

    /** The result in one sentence. */
    public String finding() {
        if (after != null) {
            return "With %s, %s would have sent %s in place of %,d."
                    .formatted(
                            change.entrySet().stream()
                                    .map(key -> key.getKey() + ": " + key.getValue())
                                    .collect(Collectors.joining(" and ")),
                            monitor,
                            Words.count(after.pages(), "page"),
                            before.pages());
        }
        if (before.pages() == 0) {
            return "No change helps: " + monitor + " would have paged nobody in this span.";
        }
        return "No change helps: no other limit, `for` or `sensitivity` sheds any of the "
                + Words.count(before.pages(), "page")
                + (kept.isEmpty()
                        ? "."
                        : " and still fires for "
                                + (kept.get(0).marked() ? "all that was marked real." : "the worst incident."));
    }
}
