package dev.belfry.engine.querying.criteria;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How the tables of an evaluation move.
 *
 * @param visibleUntil the time of the newest rows that count as being there
 * @param changedAt when rows were last written; null if it is not worth looking for late ones
 */
public record Liveness(Instant visibleUntil, @Nullable Instant changedAt) {
    /** A writer's clock may be this far ahead. */
    private static final Duration SKEW = Duration.ofMinutes(5);

    /** Whether rows after the instant are seen, as they are when it is the present. */
    public boolean seesBeyond(Instant at) {
        return visibleUntil.isAfter(at);
    }

    /** Nothing after the instant is seen, and SQL that reads the clock gets that instant. */
    public static Liveness asOf(Instant at) {
        return new Liveness(at, null);
    }

    /** For a single evaluation, at the present moment. */
    public static Liveness present(Instant now) {
        return new Liveness(now.plus(SKEW), null);
    }

    /** For one of many evaluations of tables that are being written. */
    public static Liveness moving(Instant now) {
        return new Liveness(now.plus(SKEW), Instant.MAX);
    }
}
