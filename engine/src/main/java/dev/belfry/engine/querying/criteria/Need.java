package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.LateRows;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something to read from a monitor's rows: those of its table or query that pass its {@code where}. A key without rows
 * is absent from a reading. Without {@code by}, the one key is {@link Key#EMPTY}.
 *
 * @param <R> the reading that answers it
 */
public interface Need<R> {
    Monitor monitor();

    /** The time of the rows that it reads, as far as it is known. */
    default Span span() {
        return Span.ALL;
    }

    /** The time of each key's newest row in the span. */
    record Newest(Monitor monitor, Span span) implements Need<Map<Key, Instant>> {}

    /**
     * As {@link Newest}, for a span so far back that it cannot change a status. An earlier reading will do for a while.
     *
     * @param missing the known keys that have no row after the span
     * @param previous the evaluation before this one; null unless the span moves with the evaluations
     */
    record LastSeen(
            Monitor monitor,
            Span span,
            Set<Key> missing,
            @Nullable Instant previous) implements Need<Map<Key, Instant>> {
        public LastSeen(Monitor monitor, Span span) {
            this(monitor, span, Set.of(), null);
        }
    }

    /** An aggregate for each key that has rows in the span: a BigDecimal, a Double or, for NULL, empty. */
    record Aggregate(Monitor monitor, Span span, String measure) implements Need<Map<Key, Optional<Number>>> {}

    /** What an aggregate gives over no rows, such as 0 for a count. */
    record OverNoRows(Monitor monitor, String measure) implements Need<Optional<Number>> {}

    /** The rows in the span that meet the monitor's predicate, for each key that has any. */
    record Matches(Monitor monitor, Span span) implements Need<Map<Key, Match>> {}

    /**
     * The keys whose newest row in the span meets the monitor's predicate.
     *
     * @param open the keys that stay among them if the predicate fails on that row
     */
    record Latest(Monitor monitor, Span span, Set<Key> open) implements Need<Map<Key, Match>> {}

    /**
     * @param newest null when the monitor has no {@code time}
     * @param wholeDay whether that is a date, which stands for its whole day
     */
    record Match(long count, @Nullable Instant newest, boolean wholeDay) {
        public Match plus(Match other) {
            boolean later = newest == null || (other.newest != null && other.newest.isAfter(newest));
            return new Match(count + other.count, later ? other.newest : newest, wholeDay || other.wholeDay);
        }

        /** Whether its newest row is certainly older than the instant. */
        public boolean isBefore(Instant time) {
            return newest != null
                    && (wholeDay ? !newest.plus(Duration.ofDays(1)).isAfter(time) : newest.isBefore(time));
        }
    }

    /**
     * Where the windows of earlier runs are in breach, by the rows as they are now. A window that cannot be read is left out, unless the source is
     * down or the table is locked.
     *
     * @param measure null for the number of rows that meet the monitor's predicate
     * @param severity of a window's value, which is null where it has none; null if that is no breach
     * @param watched the keys whose windows count even without rows
     * @param overNoRows the value of such a window
     */
    record Breaches(
            Monitor monitor,
            Windows windows,
            @Nullable String measure,
            Function<@Nullable Number, @Nullable Severity> severity,
            Set<Key> watched,
            @Nullable Number overNoRows)
            implements Need<Map<Key, List<BreachingRuns>>> {
        @Override
        public Span span() {
            Instant firstRun =
                    windows.spans().isEmpty() ? null : windows.spans().get(0).start();
            return new Span(
                    firstRun == null ? null : firstRun.minus(windows.length()).minus(windows.lag()), null);
        }
    }

    /**
     * Consecutive runs whose windows are in breach with the same severity.
     *
     * @param before the run before the first
     * @param after the run after the last
     * @param value of the first window; of a predicate, the greatest
     * @param newest of a predicate's rows
     */
    record BreachingRuns(
            Instant before,
            Instant first,
            Instant last,
            Instant after,
            @Nullable Number value,
            @Nullable Instant newest) {
        public LateRows.Episode episode() {
            return new LateRows.Episode(before, after);
        }
    }

    /**
     * How late the rows that have appeared in the span since it was last counted were. Zero if they make up less than a
     * hundredth of a window, or if it is not known.
     */
    record Lateness(Monitor monitor, Span span, Duration window, Duration precision, boolean everyRun)
            implements Need<Duration> {}

    /** The keys of the monitor's {@code expect}, spelled as those of its rows are. */
    record Expected(Monitor monitor) implements Need<Set<Key>> {}

    /** A few of these keys' newest rows, for {@code show}; of a predicate, rows that match. It never fails. */
    record Samples(Monitor monitor, Span span, List<Key> keys) implements Need<Map<Key, Evidence.Table>> {}
}
