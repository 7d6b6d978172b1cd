package dev.belfry.engine.alerting.alert.state;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The actions that were run for one key. They outlive its alert, so that a failure which keeps coming back pages.
 *
 * @param at when the latest began
 * @param row the time of the matching row that the latest was run for
 */
public record Attempts(int count, Instant at, @Nullable Instant row) {
    private static final Duration COUNTED_FOR = Duration.ofHours(1);

    /** Whether an alert that fires then goes on with this count. */
    public boolean countAt(Instant time) {
        return !time.isAfter(at.plus(COUNTED_FOR));
    }
}
