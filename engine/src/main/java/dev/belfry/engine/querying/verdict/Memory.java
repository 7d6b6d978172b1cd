package dev.belfry.engine.querying.verdict;

import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the daemon carries from one evaluation of a monitor to the next. It is stored, and survives restarts.
 *
 * @param succeededAt the instant of the last evaluation that did not fail
 * @param keys each remembered key, and roughly when it last had rows
 * @param held keys whose alerts are open and not acknowledged, which must not be forgotten. The alert logic sets them
 * @param accepted the state that a criterion compares with, such as the stored schema
 * @param observed what an acknowledgement makes the accepted state
 */
public record Memory(
        @Nullable Instant succeededAt,
        Map<Key, Instant> keys,
        Set<Key> held,
        @Nullable String accepted,
        @Nullable String observed) {

    public static final Memory EMPTY = new Memory(null, Map.of(), Set.of(), null, null);
}
