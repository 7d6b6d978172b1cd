package dev.belfry.engine.alerting.alert.state;

import dev.belfry.engine.alerting.alert.Alert;
import java.time.Duration;
import java.time.Instant;

/**
 * What {@code explain} found when an alert opened.
 *
 * @param at the instant of that evaluation
 */
public record Explained(String text, Instant at) {
    private static final Duration CURRENT_FOR = Duration.ofMinutes(10);

    /** Not if it is left from an earlier alert of the same monitor and key. */
    public boolean isAbout(Alert alert) {
        Instant firedAt = alert.firedAt();
        return firedAt != null && !firedAt.isAfter(at);
    }

    public boolean isCurrentAt(Instant now) {
        return now.isBefore(at.plus(CURRENT_FOR));
    }
}
