package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The evaluations that are wanted outside the schedule. They are not stored: a start, or another node, finds them again
 * from the monitors' last runs.
 */
public final class Rechecks {
    private static final Duration AFTER_A_LOCK = Duration.ofSeconds(10);
    private static final Duration FIRST_RETRY = Duration.ofMinutes(1);
    private static final Duration LATER_RETRIES = Duration.ofMinutes(5);

    /** What to evaluate together. A family's own id stands for all its instances. */
    public record Batch(String source, Instant at, Set<MonitorId> monitors) {}

    /** @param at the instant to evaluate; null for the time at which it is done */
    private record Wanted(Instant from, @Nullable Instant at) {}

    private final Map<MonitorId, Wanted> wanted = new HashMap<>();
    private final Set<MonitorId> running = new HashSet<>();

    public synchronized void soon(MonitorId id) {
        wanted.put(id, new Wanted(Instant.MIN, null));
    }

    /** An evaluation serves the requests that were made before it began, and none made since. */
    synchronized void begin(List<Monitor> monitors) {
        monitors.forEach(monitor -> wanted.remove(monitor.id()));
    }

    /** A missed run is made once: for its own instant if that comes from a cron, and otherwise for the present. */
    synchronized void catchUp(MonitorId id, Schedule schedule, @Nullable Run run, Instant now) {
        Instant latest = schedule.latest(now);
        boolean missed =
                run != null && (run.succeededAt() == null || run.succeededAt().isBefore(latest));
        if (schedule instanceof Schedule.Every && (missed || run == null)) {
            soon(id);
        } else if (missed) {
            wanted.put(id, new Wanted(Instant.MIN, latest));
        }
    }

    /**
     * A failure is tried again before a distant next run, so that a daily monitor neither misses its day over a blip
     * nor stays broken for two days before anyone hears. Broken SQL gets one retry, since each may wake a warehouse.
     */
    synchronized void after(Monitor monitor, @Nullable Run before, @Nullable Run run, Instant now) {
        Run.Failure failure = run == null ? null : run.failure();
        if (failure != null && failure.lockedSince() != null) {
            // A load that runs on the same schedule would hold its lock at every scheduled instant.
            retry(monitor, now, failure.isPassing() ? AFTER_A_LOCK : LATER_RETRIES);
        } else if (failure != null && (failure.sourceDown() || failure.ownCount() < 2)) {
            retry(monitor, now, before == null || before.failure() == null ? FIRST_RETRY : LATER_RETRIES);
        }
    }

    synchronized void retry(Monitor monitor, Instant now) {
        retry(monitor, now, FIRST_RETRY);
    }

    private void retry(Monitor monitor, Instant now, Duration delay) {
        if (monitor.schedule().next(now).isAfter(now.plus(delay))) {
            wanted.putIfAbsent(monitor.id(), new Wanted(now.plus(delay), null));
        }
    }

    public synchronized List<Batch> take(Instant now) {
        Map<List<Object>, Batch> batches = new LinkedHashMap<>();
        wanted.forEach((id, one) -> {
            if (!one.from().isAfter(now) && running.add(id)) {
                Instant at = Objects.requireNonNullElse(one.at(), now.truncatedTo(ChronoUnit.MILLIS));
                batches.computeIfAbsent(List.of(id.source(), at), unused -> new Batch(id.source(), at, new HashSet<>()))
                        .monitors()
                        .add(id);
            }
        });
        batches.values().forEach(batch -> batch.monitors().forEach(wanted::remove));
        return List.copyOf(batches.values());
    }

    synchronized void done(Batch batch) {
        batch.monitors().forEach(running::remove);
    }
}
