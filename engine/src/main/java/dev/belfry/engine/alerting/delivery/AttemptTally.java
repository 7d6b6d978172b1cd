package dev.belfry.engine.alerting.delivery;

import dev.belfry.notifiers.SendResult;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/** What this node's attempts have come to. */
final class AttemptTally {
    private static final Duration STUCK_AFTER = Duration.ofMinutes(5);
    // Longer than a back-off and a timeout together. After that, another node has got the message through.
    private static final Duration STILL_FAILING_WITHIN = Duration.ofMinutes(2);

    private final Map<String, AttemptCounts> counts = new TreeMap<>();
    private Instant failingSince = Instant.MAX;
    private Instant lastFailure = Instant.MIN;

    AttemptTally(Collection<String> destinations) {
        destinations.forEach(destination -> counts.put(destination, AttemptCounts.NONE));
    }

    synchronized void count(String destination, SendResult result, Instant at) {
        counts.put(
                destination,
                counts.getOrDefault(destination, AttemptCounts.NONE).plus(result));
        if (result instanceof SendResult.Delivered) {
            lastFailure = Instant.MIN;
        } else if (result instanceof SendResult.RetryLater) {
            failingSince = isFailing(at) ? failingSince : at;
            lastFailure = at;
        }
    }

    synchronized Map<String, AttemptCounts> counts() {
        return new TreeMap<>(counts);
    }

    /** Whether every attempt, at whatever destination, has been failing for minutes. */
    synchronized boolean isStuck(Instant now) {
        return isFailing(now) && failingSince.isBefore(now.minus(STUCK_AFTER));
    }

    private boolean isFailing(Instant now) {
        return lastFailure.isAfter(now.minus(STILL_FAILING_WITHIN));
    }
}
