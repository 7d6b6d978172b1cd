package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the policy by which a window is read. */
public final class Policies {
    private final AppendOnly appendOnly = new AppendOnly();
    private final @Nullable ReadAhead replay;
    private volatile @Nullable ChangeTokens tokens;

    /** @param replay null for tables that are still being written */
    public Policies(@Nullable ReadAhead replay) {
        this.replay = replay;
    }

    /** From now on, a table whose token has not moved is not read again. */
    public void trust(ChangeTokens changeTokens) {
        tokens = changeTokens;
    }

    /** Null unless what is read of the table stays true while its change token does not move. */
    public ChangeTokens.@Nullable QuietPeriod quietPeriodOf(MonitorTable table) {
        ChangeTokens known = tokens;
        return known == null ? null : known.quietPeriodOf(table.monitor());
    }

    public ReadPolicy forWindow(Aggregation wanted) {
        ChangeTokens.QuietPeriod quiet = quietPeriodOf(wanted.table());
        if (replay != null) {
            return replay;
        } else if (quiet != null && Unchanged.suits(wanted)) {
            return new Unchanged(quiet, List.of());
        } else if (AppendOnly.suits(wanted)) {
            return appendOnly;
        }
        return wanted.kind() == Aggregation.Kind.NEWEST && wanted.keys().isEmpty()
                ? new SinceNewest()
                : ReadPolicy.FRESH;
    }

    /** Null unless this is a replay in which the table's rows are the same at every evaluation. */
    public @Nullable ReadAhead replayOf(MonitorTable table) {
        return replay != null && ReadAhead.isSettled(table) ? replay : null;
    }

    public List<BrokenPromise> brokenPromises(Instant now) {
        return appendOnly.brokenPromises(now);
    }
}
