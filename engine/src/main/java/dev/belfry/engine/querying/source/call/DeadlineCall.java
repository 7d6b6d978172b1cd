package dev.belfry.engine.querying.source.call;

import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.DaemonThreads;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Work that runs on another thread, so that the caller can stop waiting at the deadline whatever a driver does. After
 * that, the caller is given no more rows.
 */
public final class DeadlineCall<T> {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new DaemonThreads("source-call"));

    /** How long a caller waits for its own code to finish a row. A plugin's may never. */
    private static final Duration LAST_ROW = Duration.ofSeconds(2);

    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
    private final Lock handover = new ReentrantLock();
    private volatile boolean handedOver;

    /** Waits for the task at most this long, and ignores how it ends. */
    public static void bestEffort(Duration patience, AutoCloseable task) {
        Callable<Boolean> work = () -> {
            task.close();
            return true;
        };
        try {
            THREADS.submit(work).get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LoggerFactory.getLogger(DeadlineCall.class)
                    .debug(
                            "gave up on closing a connection or cancelling a statement: {}",
                            e.getClass().getSimpleName());
        }
    }

    /** What the work gives or throws in time, or else the late failure. */
    public T run(Duration timeout, Supplier<T> work, Supplier<SourceException> late) {
        THREADS.execute(() -> {
            try {
                outcome.complete(work.get());
            } catch (RuntimeException | Error e) {
                outcome.completeExceptionally(e);
            }
        });
        try {
            return outcome.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw abandon(late.get());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw abandon(new SourceException(SourceException.Kind.TIMEOUT, "the statement was cancelled"));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw (Error) Objects.requireNonNull(e.getCause());
        }
    }

    /** Ends the call with this failure, without waiting for its work. */
    public <E extends RuntimeException> E abandon(E failure) {
        outcome.completeExceptionally(failure);
        abandoned.complete(null);
        awaitLastRow();
        return failure;
    }

    /** Waits until the caller's code has finished with the row that it has now. */
    private void awaitLastRow() {
        try {
            if (handover.tryLock(LAST_ROW.toNanos(), TimeUnit.NANOSECONDS)) {
                handover.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Runs in the background if the call is, or already was, abandoned. */
    public void whenAbandoned(Runnable tidy) {
        var unused = abandoned.thenRunAsync(tidy, THREADS);
    }

    public boolean isAbandoned() {
        return abandoned.isDone();
    }

    /** Runs the caller's own code, unless the caller has left. */
    public void handOver(Runnable callersCode) {
        handover.lock();
        try {
            handedOver = true;
            if (!outcome.isDone()) {
                callersCode.run();
            }
        } finally {
            handover.unlock();
        }
    }

    /** Whether a second attempt is wanted, and would hand nothing over twice. */
    public boolean mayRetry() {
        return !handedOver && !isAbandoned();
    }
}
