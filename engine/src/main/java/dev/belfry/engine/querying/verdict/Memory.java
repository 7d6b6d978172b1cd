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
 * @param late null unless the monitor looks for late rows
 * @param badRow the newest row that the monitor has had to leave out
 * @param doubted just after an edit of {@code where}, the keys with open alerts and roughly when each last had rows.
 *     The new filter may leave them out
 */
public record Memory(
        @Nullable Instant succeededAt,
        Map<Key, Instant> keys,
        Set<Key> held,
        @Nullable String accepted,
        @Nullable String observed,
        @Nullable LateRows late,
        BadRow.@Nullable Report badRow,
        Map<Key, Instant> doubted) {

    public static final Memory EMPTY = new Memory(null, Map.of(), Set.of(), null, null);

    public Memory(
            @Nullable Instant succeededAt,
            Map<Key, Instant> keys,
            Set<Key> held,
            @Nullable String accepted,
            @Nullable String observed) {
        this(succeededAt, keys, held, accepted, observed, null, null, Map.of());
    }

    public Memory with(@Nullable LateRows lateRows, BadRow.@Nullable Report report) {
        return new Memory(succeededAt, keys, held, accepted, observed, lateRows, report, doubted);
    }

    public Memory doubting(Map<Key, Instant> open) {
        return new Memory(succeededAt, keys, held, accepted, observed, late, badRow, open);
    }
}
