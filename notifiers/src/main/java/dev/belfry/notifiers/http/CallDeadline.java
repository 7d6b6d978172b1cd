package dev.belfry.notifiers.http;

import java.time.Duration;

/** When a whole call must be over, however many requests it makes. */
public record CallDeadline(long nanoTime) {
    public static CallDeadline after(Duration timeout) {
        return new CallDeadline(System.nanoTime() + timeout.toNanos());
    }

    /** Never zero, which to OkHttp means no limit. */
    long nanosLeft() {
        return Math.max(1, nanoTime - System.nanoTime());
    }
}
