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

    /** @param ownCount failed evaluations in a row, not counting those for which the source is to blame */
    public record Failure(int ownCount, boolean sourceDown, String cause) {}

    /** When it last gave verdicts. */
    @Nullable
    Instant judgedAt() {
        return failure == null ? at : succeededAt;
    }
}
