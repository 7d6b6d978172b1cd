package dev.belfry.engine.querying.criteria;

import java.util.function.Function;

/**
 * A result that may need readings first, where one reading can decide what to read next. The evaluator answers the
 * needs of many inquiries together, in rounds. An inquiry asks for its largest reading first, so that it shares a scan
 * with the others.
 */
public sealed interface Inquiry<T> {

    record Done<T>(T result) implements Inquiry<T> {
        @Override
        public <U> Inquiry<U> then(Function<T, Inquiry<U>> next) {
            return next.apply(result);
        }
    }

    record Asking<R, T>(Need<R> need, Function<R, Inquiry<T>> resume) implements Inquiry<T> {
        @Override
        public <U> Inquiry<U> then(Function<T, Inquiry<U>> next) {
            return new Asking<>(need, reading -> resume.apply(reading).then(next));
        }
    }

    static <T> Inquiry<T> done(T result) {
        return new Done<>(result);
    }

    static <R> Inquiry<R> ask(Need<R> need) {
        return new Asking<>(need, Inquiry::done);
    }

    <U> Inquiry<U> then(Function<T, Inquiry<U>> next);

    default <U> Inquiry<U> map(Function<T, U> change) {
        return then(result -> done(change.apply(result)));
    }
}
