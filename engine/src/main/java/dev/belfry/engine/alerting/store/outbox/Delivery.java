package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Recipient;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One message to one recipient, and how it has fared.
 *
 * @param attempts those that have ended
 * @param error why the last failed attempt failed; it stays after a later one succeeds
 */
public record Delivery(
        long id,
        Recipient to,
        Notification notification,
        Status status,
        int attempts,
        @Nullable Instant finishedAt,
        @Nullable String error,
        @Nullable String team) {

    public enum Status {
        /** Behind an earlier message of its incident. */
        WAITING,
        /** Being sent, or to be sent as soon as the destination takes it. */
        READY,
        DELIVERED,
        /** Rejected. It is tried again, more and more slowly, until it is delivered or dismissed. */
        FAILED,
        /** Never to be sent: a later message replaced it, or someone dismissed it. */
        SKIPPED
    }
}
