package dev.belfry.engine.alerting.schedule;

import dev.belfry.engine.support.DaemonThreads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.quartz.spi.ThreadPool;

/**
 * A thread for each slot that is running, so that however many hang, the next one starts on time. Public because
 * Quartz configures it by reflection.
 */
public final class RunThreads implements ThreadPool {
    /** How many triggers Quartz takes at once. */
    static final int BATCH = 100;

    // Never shut down: Quartz disables a trigger for the whole cluster when its run is refused.
    private final Executor threads = Executors.newCachedThreadPool(new DaemonThreads("schedule"));
    private final Set<CompletableFuture<Void>> running = ConcurrentHashMap.newKeySet();

    @Override
    public boolean runInThread(Runnable work) {
        running.removeIf(Future::isDone);
        running.add(CompletableFuture.runAsync(work, threads));
        return true;
    }

    /** Waits for what is running, and says whether it all ended in time. */
    boolean awaitIdle(Duration patience) {
        return CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
                .handle((done, failure) -> true)
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    @Override
    public int blockForAvailableThreads() {
        return BATCH;
    }

    @Override
    public int getPoolSize() {
        return BATCH;
    }

    @Override
    public void initialize() {}

    @Override
    public void shutdown(boolean waitForJobs) {}

    @Override
    public void setInstanceId(String id) {}

    @Override
    public void setInstanceName(String name) {}
}
