package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.daemon.health.Health;
import dev.belfry.engine.support.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes and prunes an {@link ChartStore} on a thread of its own, at a pace that does not grow with the keys. */
public final class ChartWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChartWriter.class);
    private static final int KEYS_A_TURN = 500;
    private static final int KEYS_AT_STOP = 2_000;
    private static final Duration TURN = Duration.ofSeconds(15);
    private static final Duration PRUNING = Duration.ofHours(1);

    private final ChartStore chartStore;
    private final Health health;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("charts"));

    public ChartWriter(ChartStore chartStore, Health health) {
        this.health = health;
        this.chartStore = chartStore;
        every(TURN, () -> chartStore.flush(KEYS_A_TURN));
        every(PRUNING, chartStore::prune);
    }

    private void every(Duration period, Runnable chore) {
        var unused = thread.scheduleWithFixedDelay(
                () -> attempt(chore), TURN.toSeconds(), period.toSeconds(), TimeUnit.SECONDS);
    }

    /** While the state is known to be down, the points wait. */
    private void attempt(Runnable chore) {
        if (health.unreadiness().isPresent()) {
            return;
        }
        try {
            chore.run();
        } catch (RuntimeException e) {
            LOG.warn("cannot store results, so charts will have a gap: {}", e.getMessage());
        }
    }

    @Override
    public void close() {
        thread.shutdown();
        attempt(() -> chartStore.flush(KEYS_AT_STOP));
    }
}
