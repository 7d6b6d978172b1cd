package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An open alert.
 *
 * @param muted why nobody is being told
 * @param told whom its page has reached
 * @param undelivered whose page is still queued, or was rejected
 */
public record AlertView(
        String id,
        String monitor,
        String source,
        Key key,
        State state,
        Severity severity,
        Instant since,
        Instant seenAt,
        @Nullable BigDecimal value,
        String message,
        @Nullable String muted,
        @Nullable String acknowledgedBy,
        @Nullable String owner,
        Map<String, String> labels,
        List<Recipient> told,
        List<Recipient> undelivered) {

    /** From most to least pressing. */
    public enum State {
        FIRING,
        /** The breach has gone, but {@code keep_firing_for} or {@code until} keeps it open. */
        RECOVERING,
        ACKNOWLEDGED,
        MUTED,
        PENDING;

        static State of(Alert alert) {
            if (!alert.firing()) {
                return PENDING;
            } else if (alert.hold().mute() != null) {
                return MUTED;
            } else if (alert.acknowledged()) {
                return ACKNOWLEDGED;
            }
            return alert.last().clearSince() == null ? FIRING : RECOVERING;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean awaitsAcknowledgement() {
        return state != State.PENDING && acknowledgedBy == null;
    }

    /** Who has been told, as a sentence. */
    public String toldInWords() {
        String sent = told.isEmpty() ? "Nobody has been told." : "Sent to " + listed(told) + ".";
        return undelivered.isEmpty() ? sent : sent + " The page to " + listed(undelivered) + " has not been delivered.";
    }

    private static String listed(List<Recipient> recipients) {
        return recipients.stream().map(Recipient::toString).collect(Collectors.joining(", "));
    }

    static AlertView of(OpenAlert open, Instant seenAt, List<Recipient> told, List<Recipient> undelivered) {
        Alert alert = open.alert();
        Mute mute = alert.hold().mute();
        return new AlertView(
                alert.id(),
                alert.monitor().name(),
                alert.monitor().source(),
                alert.fullKey(),
                open.state(),
                alert.severity(),
                alert.since(),
                seenAt,
                alert.last().value(),
                alert.last().evidence().message(),
                mute == null ? null : mute.reason(),
                alert.page().acknowledgedBy(),
                open.owner(),
                open.wording().labels(),
                told,
                undelivered);
    }
}
