package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.session.MonitorTable;

/** Adds to the batch the reads that answer one kind of need. An exception fails only this request. */
public interface Reader<N extends Need<R>, R> {
    void arrange(Request<N, R> request, MonitorTable table, Batch batch);
}
