package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Recipient;
import org.jspecify.annotations.Nullable;

/**
 * A message, and who is to get it.
 *
 * @param team whose monitor or report it is about; null for the operator's
 * @param repeat whether it only says again what the recipient knows, with newer figures, so that a later one can replace it
 */
public record Outgoing(
        Recipient to, Notification notification, @Nullable String team, boolean repeat) {
    public Outgoing(Recipient to, Notification notification, @Nullable String team) {
        this(to, notification, team, false);
    }
}
