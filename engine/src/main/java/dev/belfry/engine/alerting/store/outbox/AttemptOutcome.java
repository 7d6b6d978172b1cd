package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.notifiers.SendResult;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt by a route ended.
 *
 * @param dueAt when to try again, if the result asks for that
 * @param leaveRoute whether the rest of the incident goes to the destination's present settings instead
 */
public record AttemptOutcome(
        Claim claim, String route, SendResult result, Instant at, Instant dueAt, boolean leaveRoute) {

    Delivery.Status status() {
        if (result instanceof SendResult.Delivered) {
            return Delivery.Status.DELIVERED;
        }
        boolean rejected = result instanceof SendResult.Rejected || claim.wasRejected();
        return rejected && !leaveRoute ? Delivery.Status.FAILED : Delivery.Status.READY;
    }

    /** Null for a delivery. */
    public @Nullable String error() {
        return result.failure().map(AttemptOutcome::storable).orElse(null);
    }

    @Nullable
    String receipt() {
        if (result instanceof SendResult.RetryLater later) {
            return later.receipt();
        }
        return result instanceof SendResult.Delivered delivered ? delivered.receipt() : null;
    }

    /** PostgreSQL refuses a NUL, and a receiver's reply can hold anything. */
    private static String storable(String text) {
        return text.replace('\0', ' ');
    }
}
