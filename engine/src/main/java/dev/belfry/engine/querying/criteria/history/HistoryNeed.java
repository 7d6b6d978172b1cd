package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.rules.criteria.Periodic;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the criteria of this package read. */
public sealed interface HistoryNeed<R> extends Need<R> {

    /**
     * The measure in every period that ends after {@code from} and by {@code until}, and maybe in more. An earlier
     * reading will do for the periods that it has.
     *
     * @param periods how many of them one verdict draws on
     * @param freshFrom unless null, the periods from here on must have been read during this evaluation
     */
    record Measures(
            Monitor monitor,
            Instant from,
            Instant until,
            long periods,
            @Nullable Instant freshFrom) implements HistoryNeed<History> {
        public Periodic criterion() {
            return (Periodic) monitor.what();
        }
    }

    /**
     * Each key's rows from one instant through another, as streaks with no gap longer than {@code freshness}.
     *
     * @param again whether this is the hourly look for late rows
     */
    record Completions(Monitor monitor, Instant from, Instant through, Duration freshness, boolean again)
            implements HistoryNeed<Map<Key, Streaks>> {
        public Completions(Monitor monitor, Instant from, Instant through, Duration freshness) {
            this(monitor, from, through, freshness, false);
        }
    }

    /** The columns of the monitor's table or query, as they are now. */
    record Columns(Monitor monitor) implements HistoryNeed<List<Field>> {}

    /**
     * @param type the database's own name for it
     * @param family what kind of type it is on any database: text, number, boolean, timestamp, date or other
     */
    record Field(String name, String type, String family) {}
}
