package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something to read from a monitor's rows: those of its table or query that pass its {@code where}. A key without rows
 * is absent from a reading. Without {@code by}, the one key is {@link Key#EMPTY}.
 *
 * @param <R> the reading that answers it
 */
public interface Need<R> {
    Monitor monitor();

    /** The time of each key's newest row in the span. */
    record Newest(Monitor monitor, Span span) implements Need<Map<Key, Instant>> {}

    /**
     * As {@link Newest}, for a span so far back that it cannot change a status. The reading of the evaluation at
     * {@code previous} will do for a while, unless a key has gone missing since.
     *
     * @param missing the known keys that have no row after the span
     */
    record LastSeen(
            Monitor monitor,
            Span span,
            Set<Key> missing,
            @Nullable Instant previous) implements Need<Map<Key, Instant>> {}

    /** An aggregate for each key that has rows in the span: a BigDecimal, a Double or, for NULL, empty. */
    record Aggregate(Monitor monitor, Span span, String measure) implements Need<Map<Key, Optional<Number>>> {}

    /** What an aggregate gives over no rows, such as 0 for a count. */
    record OverNoRows(Monitor monitor, String measure) implements Need<Optional<Number>> {}

    /** The rows in the span that meet the monitor's predicate, for each key that has any. */
    record Matches(Monitor monitor, Span span) implements Need<Map<Key, Match>> {}

    /** @param newest null when the monitor has no {@code time} */
    record Match(long count, @Nullable Instant newest) {
        public Match plus(Match other) {
            boolean later = newest == null || (other.newest != null && other.newest.isAfter(newest));
            return new Match(count + other.count, later ? other.newest : newest);
        }
    }

    /** The keys of the monitor's {@code expect}, spelled as those of its rows are. */
    record Expected(Monitor monitor) implements Need<Set<Key>> {}

    /** A few of these keys' newest rows, for {@code show}; of a predicate, rows that match. It never fails. */
    record Samples(Monitor monitor, Span span, List<Key> keys) implements Need<Map<Key, Evidence.Table>> {}
}
