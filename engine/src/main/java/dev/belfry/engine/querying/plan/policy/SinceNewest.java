package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.plan.scan.Aggregation;
import java.time.Instant;
import java.util.List;

/** For a monitor without {@code by}: nothing older than the row that was newest before can be the newest now. */
public record SinceNewest() implements ReadPolicy {
    @Override
    public Plan plan(Aggregation wanted, Held held) {
        Instant before = held.cells().size() == 1 ? (Instant) held.cells().value(0, 0) : null;
        boolean narrows = before != null
                && wanted.span().contains(before)
                && !wanted.table().time().isLocal();
        return new Plan(List.of(wanted), null, wanted.span(), narrows ? before : null);
    }
}
