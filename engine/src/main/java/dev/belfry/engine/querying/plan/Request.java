package dev.belfry.engine.querying.plan;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.rules.model.Monitor;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A need, and the place for its reading or for the reason why there is none. */
public final class Request<N extends Need<R>, R> {
    private final N need;
    private volatile @Nullable R reading;
    private volatile @Nullable RuntimeException failure;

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

    /** Answers with what the work gives, or fails with what it throws. */
    public void answerWith(Supplier<R> work) {
        try {
            answer(work.get());
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** The reading. Throws the failure, if there was one. */
    public R reading() {
        if (failure != null) {
            throw failure;
        }
        return Objects.requireNonNull(reading, "the request was never answered");
    }
}
