package dev.belfry.engine.alerting.delivery;

import dev.belfry.notifiers.SendResult;

/** How this node's attempts at one destination have ended since it started. */
public record Counts(long delivered, long retried, long rejected) {
    static final Counts NONE = new Counts(0, 0, 0);

    Counts plus(SendResult result) {
        return new Counts(
                delivered + (result instanceof SendResult.Delivered ? 1 : 0),
                retried + (result instanceof SendResult.RetryLater ? 1 : 0),
                rejected + (result instanceof SendResult.Rejected ? 1 : 0));
    }
}
