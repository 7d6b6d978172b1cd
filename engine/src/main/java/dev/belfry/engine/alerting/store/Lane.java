package dev.belfry.engine.alerting.store;

import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The messages of one incident to one recipient, which are sent one at a time and in order. */
record Lane(String incident, String recipient) {
    static final String ROWS = "incident = :incident and recipient = :recipient";
    static final String ROUTE = "(select route from receipts where " + ROWS + ")";

    private static final String ADVANCE = "update outbox set status = 'READY', route = coalesce(" + ROUTE
            + ", destination) where id = coalesce(" + first("READY") + ", " + first("WAITING") + ")";

    static Lane of(Outgoing message) {
        return new Lane(message.notification().incident(), message.to().toString());
    }

    static Lane of(AttemptOutcome outcome) {
        return new Lane(outcome.claim().incident(), outcome.claim().to().toString());
    }

    static String first(String status) {
        return "(select min(id) from outbox where " + ROWS + " and status = '" + status + "')";
    }

    /** Gives each lane that has messages a head, on the lane's route. */
    static void advance(Handle handle, List<Lane> lanes) {
        Batches.run(handle, ADVANCE, lanes, (batch, lane) -> lane.bind(batch));
    }

    PreparedBatch bind(PreparedBatch batch) {
        return batch.bind("incident", incident).bind("recipient", recipient);
    }
}
