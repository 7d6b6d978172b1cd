package dev.belfry.engine.querying.verdict;

import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One monitor at one instant. */
public sealed interface Evaluation {
    Monitor monitor();

    Instant at();

    /**
     * Every key that is watched has a verdict; for a predicate, every key that matches.
     *
     * @param unlisted why an open alert whose key has no verdict is over, in words for its resolve
     * @param memory for the next evaluation
     */
    record Judged(Monitor monitor, Instant at, List<Verdict> verdicts, String unlisted, Memory memory)
            implements Evaluation {}

    /**
     * The monitor could not be evaluated, so its alerts stay as they are.
     *
     * @param sourceDown the fault is the source's, not this monitor's
     * @param cause may quote the database, so it stays out of notifications
     */
    record Failed(
            Monitor monitor,
            Instant at,
            boolean sourceDown,
            String cause,
            @Nullable Wait waited) implements Evaluation {
        public Failed(Monitor monitor, Instant at, boolean sourceDown, String cause) {
            this(monitor, at, sourceDown, cause, null);
        }
    }

    /** What a failed evaluation waited for. */
    enum Wait {
        LOCK,
        ANSWER
    }
}
