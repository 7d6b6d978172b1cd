package dev.belfry.engine.querying.plan;

import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** Where an evaluation gets its readings: from SQL, or from anything else that knows the rows. */
public interface Readings {

    /**
     * Begins one evaluation of some monitors.
     *
     * @param around wraps whatever sends its statements, as to time them
     */
    Visit at(Instant at, UnaryOperator<Statement.Runner> around);

    default Visit at(Instant at) {
        return at(at, UnaryOperator.identity());
    }

    /** The tables that are read in full for now, since their old rows changed despite {@code append_only}. */
    List<BrokenPromise> brokenPromises(Instant now);

    interface Visit {
        /** Answers or fails each request. One round holds at most one request for each monitor. */
        void answer(List<Request<?, ?>> round);
    }

    /** @param message for operators; it holds no value from the table */
    record BrokenPromise(Monitor monitor, Instant found, String message) {}
}
