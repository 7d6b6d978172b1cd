package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.policy.Aggregator;
import dev.belfry.engine.querying.plan.policy.LookBack;
import dev.belfry.engine.querying.plan.policy.Policies;
import dev.belfry.engine.querying.plan.policy.ReadAhead;
import dev.belfry.engine.querying.plan.policy.ReadPolicy;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.util.Map;

/** Reads the time of each key's newest row. */
record NewestRows(Aggregator aggregator, Policies policies) {
    void newest(Request<Need.Newest, Map<Key, Instant>> request, MonitorTable table, Batch batch) {
        Aggregation wanted = of(table, request.need().span());
        aggregator.totals(request, wanted, policies.forWindow(wanted), batch, (key, measures) -> (Instant) measures[0]);
    }

    void lastSeen(Request<Need.LastSeen, Map<Key, Instant>> request, MonitorTable table, Batch batch) {
        Need.LastSeen need = request.need();
        ReadAhead replay = policies.replayOf(table);
        ReadPolicy policy = replay != null
                        && need.previous() != null
                        && !need.missing().isEmpty()
                ? replay
                : new LookBack(
                        need.missing(), need.previous(), table.at(), replay != null, policies.quietPeriodOf(table));
        aggregator.totals(
                request, of(table, need.span()).as(Statement.Purpose.LOOK_BACK), policy, batch, (key, measures) ->
                        (Instant) measures[0]);
    }

    private static Aggregation of(MonitorTable table, Span span) {
        return Aggregation.of(table, Aggregation.Kind.NEWEST, span, table.sql().where(), Aggregation.newest(table));
    }
}
