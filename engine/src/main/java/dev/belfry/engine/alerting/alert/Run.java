package dev.belfry.engine.alerting.alert;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a monitor's latest evaluation went.
 *
 * @param file the rule file that it came from
 * @param keys how many keys it judged
 */
public record Run(
        String file,
        Instant at,
        @Nullable Instant succeededAt,
        int keys,
        @Nullable Failure failure) {

    /**
     * @param ownCount failed evaluations in a row, not counting those for which the source or a passing lock is to blame
     * @param lockedSince from when its table has been locked, if it is
     * @param badRow the time of a row that it had to leave out, if that is all that is wrong
     */
    public record Failure(
            int ownCount,
            boolean sourceDown,
            String cause,
            boolean timedOut,
            @Nullable Instant lockedSince,
            @Nullable Instant badRow) {
        /** Whether it only waits for a lock, and not yet for unusually long. */
        public boolean isPassing() {
            return lockedSince != null && ownCount == 0;
        }

        /** Whether its next evaluation is likely to keep others waiting. */
        public boolean waited() {
            return timedOut || lockedSince != null;
        }
    }

    /** When it last gave verdicts. */
    @Nullable
    public Instant judgedAt() {
        return failure == null ? at : succeededAt;
    }
}
