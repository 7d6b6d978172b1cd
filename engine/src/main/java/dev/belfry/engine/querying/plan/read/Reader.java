package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.session.MonitorTable;

/** Arranges the SQL that answers one kind of need. What it throws fails only this request. */
public interface Reader<N extends Need<R>, R> {
    void arrange(Request<N, R> request, MonitorTable table, Batch batch);
}
