package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The periods of a monitor that has no {@code time}. The first run after a period has closed takes the measure over all
 * rows, and that snapshot is stored as the period's value.
 *
 * @param taken unless null, the snapshot to store for the newest period
 */
public record SnapshotNeed(
        HistoryNeed.Measures periods, @Nullable Map<Key, Optional<Number>> taken) implements Need<Optional<History>> {

    /** A reading is empty if a snapshot must be taken first. */
    static Inquiry<History> inquire(HistoryNeed.Measures periods) {
        return Inquiry.ask(new SnapshotNeed(periods, null))
                .then(stored -> stored.map(Inquiry::done).orElseGet(() -> take(periods)));
    }

    private static Inquiry<History> take(HistoryNeed.Measures periods) {
        return Inquiry.ask(new Need.Aggregate(
                        periods.monitor(), Span.ALL, periods.criterion().measure()))
                .then(taken -> Inquiry.ask(new SnapshotNeed(periods, taken)))
                .map(Optional::orElseThrow);
    }

    @Override
    public Monitor monitor() {
        return periods.monitor();
    }
}
