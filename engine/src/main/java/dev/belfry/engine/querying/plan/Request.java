package dev.belfry.engine.querying.plan;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.rules.model.Monitor;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A need while it is being read. It ends with either a reading or a failure. */
public final class Request<N extends Need<R>, R> {
    private final N need;
    private volatile @Nullable R reading;
    private volatile @Nullable RuntimeException failure;

    private volatile @Nullable BadRow skipped;

    public Request(N need) {
        this.need = need;
    }

    public N need() {
        return need;
    }

    public Monitor monitor() {
        return need.monitor();
    }

    public void answer(R reading) {
        this.reading = reading;
    }

    public void fail(RuntimeException failure) {
        this.failure = failure;
    }

    /** Answers with the result of the work, or fails with its exception. */
    public void answerWith(Supplier<R> work) {
        attempt(() -> answer(work.get()));
    }

    /** Runs the work, and fails if it throws. */
    public void attempt(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** Notes that the reading leaves a row out. */
    public synchronized void skip(BadRow row) {
        skipped = BadRow.newer(skipped, row);
    }

    /** The newest row that the reading leaves out. */
    public @Nullable BadRow skipped() {
        return skipped;
    }

    /** The reading. Throws the failure, if there was one. */
    public R reading() {
        if (failure != null) {
            throw failure;
        }
        return Objects.requireNonNull(reading, "the request was never answered");
    }
}
