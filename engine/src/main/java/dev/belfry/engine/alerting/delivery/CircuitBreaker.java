package dev.belfry.engine.alerting.delivery;

import dev.belfry.notifiers.SendResult;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Spares a destination that is down: one probe at a time instead of every queued message. */
final class CircuitBreaker {
    private static final int FAILURES_UNTIL_DOWN = 3;
    private static final Duration LONGEST_BETWEEN_PROBES = Duration.ofSeconds(5);
    private static final Duration LONGEST_BETWEEN_ATTEMPTS = Duration.ofSeconds(30);
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    private int failuresInARow;
    private int pauses;
    private Instant nextProbe = Instant.MIN;
    private Instant askedToWaitUntil = Instant.MIN;

    /** How many attempts may be under way. */
    int room(Instant now) {
        if (now.isBefore(opensAt())) {
            return 0;
        }
        return pauses > 0 ? 1 : Integer.MAX_VALUE;
    }

    Instant opensAt() {
        return nextProbe.isAfter(askedToWaitUntil) ? nextProbe : askedToWaitUntil;
    }

    /** Says whether this ends an outage. */
    boolean answered() {
        boolean wasDown = pauses > 0;
        failuresInARow = 0;
        pauses = 0;
        nextProbe = Instant.MIN;
        return wasDown;
    }

    void failed(SendResult.RetryLater failure, Instant at) {
        Duration asked = failure.after();
        if (asked != null) {
            askedToWaitUntil = Collections.max(List.of(askedToWaitUntil, at.plus(bounded(asked))));
        }
        // Attempts that were already under way say nothing new.
        if (++failuresInARow >= FAILURES_UNTIL_DOWN && !at.isBefore(nextProbe)) {
            nextProbe = at.plus(doubling(++pauses, LONGEST_BETWEEN_PROBES));
        }
    }

    /** How long one message waits after this failure. */
    static Duration backOff(SendResult.RetryLater failure, int attempt) {
        Duration asked = failure.after();
        return asked == null || asked.compareTo(Duration.ZERO) <= 0
                ? doubling(attempt, LONGEST_BETWEEN_ATTEMPTS)
                : bounded(asked);
    }

    private static Duration bounded(Duration asked) {
        return Collections.min(List.of(asked, LONGEST_RETRY_AFTER));
    }

    private static Duration doubling(int step, Duration longest) {
        return Duration.ofMillis(Math.min(250L << Math.min(step, 10), longest.toMillis()));
    }
}
