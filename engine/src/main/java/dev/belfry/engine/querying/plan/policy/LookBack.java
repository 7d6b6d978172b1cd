package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * For a span so old that it cannot change a status. The last reading is reused for some hours if the span is the same.
 * It is reused for an hour if the span has only moved along with the evaluations and no further key has gone missing.
 *
 * @param previous the evaluation before this one; null if the span does not move with them
 * @param settled whether the table stays as it is
 * @param quiet unless null, a reading is reused for exactly as long as this lasts
 */
public record LookBack(
        Set<Key> missing,
        @Nullable Instant previous,
        Instant at,
        boolean settled,
        ChangeTokens.@Nullable QuietPeriod quiet)
        implements ReadPolicy {
    private static final Duration KEPT = Duration.ofHours(6);

    @Override
    public Plan plan(Aggregation wanted, Held held) {
        boolean unchanged = quiet != null && !held.readAt().isBefore(quiet.since());
        boolean same = held.by() != null
                && held.span().equals(wanted.span())
                && (quiet != null
                        ? unchanged
                        : settled || at.isBefore(held.readAt().plus(KEPT)));
        boolean moved = held.by() instanceof LookBack last
                && last.at.equals(previous)
                && last.missing.containsAll(missing)
                && (quiet != null ? unchanged : wanted.table().session().trusts(held.readAt()));
        // If the table does not change, old rows matter only once a known key is missing.
        boolean noneMissing = settled && previous != null && missing.isEmpty() && held.by() != null;
        return same || moved || noneMissing ? Plan.reuse(held) : Plan.afresh(wanted);
    }
}
