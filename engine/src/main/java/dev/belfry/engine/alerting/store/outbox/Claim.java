package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Recipient;
import org.jspecify.annotations.Nullable;

/**
 * The right to make one attempt at one message.
 *
 * @param attempt counted from 1
 * @param payload still JSON, so that reading it costs the transaction nothing
 */
public record Claim(
        long id,
        int attempt,
        String monitor,
        String incident,
        Recipient to,
        Event event,
        boolean criticalPage,
        boolean wasRejected,
        String payload,
        @Nullable Secret receipt) {

    public Notification notification() {
        return StoredJson.read(payload, Notification.class);
    }
}
