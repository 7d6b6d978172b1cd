package dev.belfry.engine.alerting.store;

import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Recipient;

/** A message, and who is to get it. */
public record Outgoing(Recipient to, Notification notification) {}
