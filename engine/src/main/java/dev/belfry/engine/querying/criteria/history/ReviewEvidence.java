package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.verdict.Evidence;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The evidence of a baseline with {@code review}, which also grades the earlier periods as they stand now. */
public record ReviewEvidence(Supplier<Evidence> evidence, Supplier<Stream<Graded>> earlier)
        implements Supplier<Evidence> {
    public record Graded(
            Instant start,
            @Nullable BigDecimal value,
            Evidence.Band band,
            @Nullable String grade,
            boolean alerts) {}

    @Override
    public Evidence get() {
        return evidence.get();
    }
}
