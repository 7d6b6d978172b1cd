package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.support.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the console's background work on a thread of its own. Results are written at a pace that does not grow with the keys. */
public final class ConsoleChores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleChores.class);
    private static final int KEYS_A_TURN = 500;
    private static final int KEYS_AT_STOP = 2_000;
    private static final Duration TURN = Duration.ofSeconds(15);

    /** With fewer, the estimate is quick enough to work out when somebody asks. */
    private static final int MANY_MONITORS = 1_000;

    private final Engine engine;
    private final ChartStore chartStore;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("charts"));

    public ConsoleChores(Engine engine, ChartStore chartStore, Plans plans) {
        this.engine = engine;
        this.chartStore = chartStore;
        every(TURN, "store results, so charts will have a gap", () -> chartStore.flush(KEYS_A_TURN));
        every(Duration.ofHours(1), "drop old results", chartStore::prune);
        every(Duration.ofMinutes(1), "estimate what Belfry costs", () -> {
            if (engine.inForce().monitorIndex().all().size() > MANY_MONITORS) {
                plans.estimate(engine.visibility(Caller.OPERATOR));
            }
        });
    }

    private void every(Duration period, String purpose, Runnable chore) {
        var unused = thread.scheduleWithFixedDelay(
                () -> attempt(purpose, chore), TURN.toSeconds(), period.toSeconds(), TimeUnit.SECONDS);
    }

    /** Nothing is tried while the state is known to be down, so the points go on waiting. */
    private void attempt(String purpose, Runnable chore) {
        try {
            if (engine.health().unreadiness().isEmpty()) {
                chore.run();
            }
        } catch (RuntimeException e) {
            LOG.warn("cannot {}: {}", purpose, e.getMessage());
        }
    }

    @Override
    public void close() {
        thread.shutdown();
        attempt("store the latest results", () -> chartStore.flush(KEYS_AT_STOP));
    }
}
