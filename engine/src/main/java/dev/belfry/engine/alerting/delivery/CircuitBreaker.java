package dev.belfry.engine.alerting.delivery;

import dev.belfry.engine.alerting.store.outbox.Claim;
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

    private static final Duration LONGEST_WAIT_OF_A_PAGE = Duration.ofMinutes(1);
    private static final Duration FIRST_AFTER_REJECTION = Duration.ofSeconds(15);
    private static final Duration LONGEST_AFTER_REJECTION = Duration.ofMinutes(10);

    /** What may be sent. */
    enum Gate {
        ALL,
        /** One message at a time. */
        PROBE,
        /** One critical page at a time. */
        CRITICAL_PAGE,
        NOTHING
    }

    private int failuresInARow;
    private int pauses;
    private Instant nextProbe = Instant.MIN;
    private Instant askedToWaitUntil = Instant.MIN;
    private Instant pagesWaitUntil = Instant.MIN;

    Gate gate(Instant now) {
        if (now.isBefore(nextProbe) || now.isBefore(pagesWaitUntil)) {
            return Gate.NOTHING;
        } else if (now.isBefore(askedToWaitUntil)) {
            return Gate.CRITICAL_PAGE;
        }
        return pauses > 0 ? Gate.PROBE : Gate.ALL;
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
            pagesWaitUntil = Collections.max(List.of(pagesWaitUntil, at.plus(ofAPage(asked))));
        }
        // Attempts that were already under way say nothing new.
        if (++failuresInARow >= FAILURES_UNTIL_DOWN && !at.isBefore(nextProbe)) {
            nextProbe = at.plus(doubling(++pauses, LONGEST_BETWEEN_PROBES));
        }
    }

    /** How long one message waits after this failure, besides the wait of its whole destination. */
    static Duration backOff(SendResult.RetryLater failure, int attempt) {
        Duration asked = failure.after();
        return asked == null || asked.compareTo(Duration.ZERO) <= 0
                ? doubling(attempt, LONGEST_BETWEEN_ATTEMPTS)
                : ofAPage(asked);
    }

    static Duration afterRejection(Claim claim) {
        int doublings = claim.wasRejected() ? Math.min(claim.attempt() - 1, 10) : 0;
        return Collections.min(List.of(FIRST_AFTER_REJECTION.multipliedBy(1L << doublings), LONGEST_AFTER_REJECTION));
    }

    /** A critical page does not sit out a long {@code Retry-After}, but is tried at the usual pace of an outage. */
    private static Duration ofAPage(Duration asked) {
        return asked.compareTo(LONGEST_WAIT_OF_A_PAGE) <= 0 ? asked : LONGEST_BETWEEN_ATTEMPTS;
    }

    private static Duration bounded(Duration asked) {
        return Collections.min(List.of(asked, LONGEST_RETRY_AFTER));
    }

    private static Duration doubling(int step, Duration longest) {
        return Duration.ofMillis(Math.min(250L << Math.min(step, 10), longest.toMillis()));
    }
}
