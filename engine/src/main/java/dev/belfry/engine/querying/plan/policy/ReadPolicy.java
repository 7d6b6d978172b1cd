package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.scan.Read;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Given the cells that are held for an aggregation, decides which spans must be read now. */
public interface ReadPolicy {
    /** Reads the whole span each time. */
    ReadPolicy FRESH = (wanted, held) -> null;

    /** Null to read the aggregation as it stands, and leave the cache alone. */
    @Nullable
    Plan plan(Aggregation wanted, Held held);

    /** What to hold after a read, given what it replaces. */
    default Held review(Aggregation wanted, Held before, Held after) {
        return after;
    }

    /**
     * @param reads none if the held cells will do
     * @param kept the held cells to keep, apart from those that are read again; null for none
     * @param span what the cells then stand for
     * @param enough as for a {@link Read}. If nothing is found from there, the whole span is read
     */
    record Plan(
            List<Aggregation> reads,
            @Nullable Span kept,
            Span span,
            @Nullable Instant enough) {
        public static Plan reuse(Held held) {
            return new Plan(List.of(), Span.ALL, held.span(), null);
        }

        public static Plan afresh(Aggregation read) {
            return new Plan(List.of(read), null, read.span(), null);
        }

        public static Plan keeping(Span kept, Aggregation read, Span span) {
            return new Plan(List.of(read), kept, span, null);
        }
    }
}
