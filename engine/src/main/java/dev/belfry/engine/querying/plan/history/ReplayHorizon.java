package dev.belfry.engine.querying.plan.history;

import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.SqlVariables;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The last instant of a replay; null when tables are live. */
record ReplayHorizon(@Nullable Instant until) {

    /** Whether the table's rows are the same at every evaluation. A query that uses {@code ${now}} may differ. */
    boolean isSettled(Table table) {
        return until != null
                && !(table.which().from() instanceof Which.Query query
                        && SqlVariables.timesIn(table.dialect().syntax(), query.sql())
                                .contains(SqlVariables.NOW));
    }

    /** How far to read, when the rows up to an instant are needed. */
    Instant ahead(Table table, Instant needed) {
        return until != null && isSettled(table) && until.isAfter(needed) ? until : needed;
    }
}
