package dev.belfry.engine.support;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Works on several sources at once, so that a slow one delays no other. */
public final class SideBySide {
    private static final int MOST_AT_ONCE = 32;

    private SideBySide() {}

    /** The results, in the order of the items. If some work fails, this throws what the first of it threw. */
    public static <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
        ExecutorService threads = Executors.newFixedThreadPool(MOST_AT_ONCE);
        try {
            List<CompletableFuture<R>> started = items.stream()
                    .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), threads))
                    .toList();
            return started.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        } finally {
            threads.shutdown();
        }
    }
}
