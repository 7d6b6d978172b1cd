package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.plan.Request;
import java.util.function.Supplier;

/** What an inquiry asks for next, and how it goes on once that has been answered. */
record Step<T>(Request<?, ?> request, Supplier<Inquiry<T>> resume) {
    static <R, T> Step<T> of(Inquiry.Asking<R, T> asking) {
        Request<Need<R>, R> request = new Request<>(asking.need());
        return new Step<>(request, () -> asking.resume().apply(request.reading()));
    }
}
