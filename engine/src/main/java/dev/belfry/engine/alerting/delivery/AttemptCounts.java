package dev.belfry.engine.alerting.delivery;

import dev.belfry.notifiers.SendResult;

/** How this node's attempts at one destination have ended since it started. */
public record AttemptCounts(long delivered, long retried, long rejected) {
    static final AttemptCounts NONE = new AttemptCounts(0, 0, 0);

    AttemptCounts plus(SendResult result) {
        return new AttemptCounts(
                delivered + (result instanceof SendResult.Delivered ? 1 : 0),
                retried + (result instanceof SendResult.RetryLater ? 1 : 0),
                rejected + (result instanceof SendResult.Rejected ? 1 : 0));
    }
}
