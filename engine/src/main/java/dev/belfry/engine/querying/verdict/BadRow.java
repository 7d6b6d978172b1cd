package dev.belfry.engine.querying.verdict;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row that was left out, since the monitor's SQL or Java fails on it.
 *
 * @param cause may quote the row, so it stays out of notifications
 */
public record BadRow(Instant time, String cause) {
    /** A bad row, and when it was first left out. */
    public record Report(BadRow row, Instant found) {}

    public static @Nullable BadRow newer(@Nullable BadRow one, @Nullable BadRow other) {
        return one == null || (other != null && other.time.isAfter(one.time)) ? other : one;
    }
}
