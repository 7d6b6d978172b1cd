package dev.belfry.engine.alerting.store;

import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Recipient;
import org.jspecify.annotations.Nullable;

/**
 * A message, and who is to get it.
 *
 * @param team whose monitor or report it is about; null for the operator's
 */
public record Outgoing(
        Recipient to, Notification notification, @Nullable String team) {}
