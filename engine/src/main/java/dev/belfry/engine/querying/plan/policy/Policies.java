package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the policy by which a window is read. */
public final class Policies {
    private final AppendOnly appendOnly = new AppendOnly();
    private final @Nullable ReadAhead replay;

    /** @param replay null for tables that are still being written */
    public Policies(@Nullable ReadAhead replay) {
        this.replay = replay;
    }

    public ReadPolicy forWindow(Aggregation wanted) {
        if (replay != null) {
            return replay;
        } else if (AppendOnly.suits(wanted)) {
            return appendOnly;
        }
        return wanted.kind() == Aggregation.Kind.NEWEST && wanted.keys().isEmpty()
                ? new SinceNewest()
                : ReadPolicy.FRESH;
    }

    /** Null unless this is a replay in which the table's rows are the same at every evaluation. */
    public @Nullable ReadAhead replayOf(Table table) {
        return replay != null && ReadAhead.isSettled(table) ? replay : null;
    }

    public List<Readings.BrokenPromise> brokenPromises(Instant now) {
        return appendOnly.brokenPromises(now);
    }
}
