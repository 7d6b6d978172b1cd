package dev.belfry.engine.alerting.daemon.sharing;

import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Evaluates the monitors that are due together, so that their statements merge, and takes out those that would keep
 * the others waiting. Those are the monitors whose last run timed out or met a lock, and on a source that teams share,
 * those that are measured to be slow. They run beside the rest for as long as that lasts.
 */
public final class RunSplitter {
    /** Evaluates monitors and records the results. */
    public interface Work {
        /**
         * @param timing to put around whatever sends the statements
         * @param counts asked once the results are there: false for a monitor that another run has taken over
         */
        void run(List<Monitor> due, Instant at, UnaryOperator<Statement.Runner> timing, Predicate<Monitor> counts);
    }

    private record Owed(Monitor monitor, Instant at) {}

    private final Work work;
    private final AlertState alertState;
    private final SourceShares shares;
    private final Executor aside;
    private final MonitorTimes times = new MonitorTimes();
    private final Set<TimedRun> running = new HashSet<>();

    /** The monitors that fell due again while a run of theirs was under way. */
    private final Map<MonitorId, Owed> owed = new HashMap<>();

    public RunSplitter(Work work, AlertState alertState, SourceShares shares, Executor aside) {
        this.work = work;
        this.alertState = alertState;
        this.shares = shares;
        this.aside = aside;
    }

    /**
     * Returns once the quick monitors have been evaluated, or have been given to a further run.
     *
     * @param due monitors of one source
     * @param onSource all the monitors of that source
     */
    public void run(List<Monitor> due, Instant at, List<Monitor> onSource) {
        if (shares.hasTeams() && MonitorTimes.teamsOf(onSource).size() > 1) {
            start(due, at).stream()
                    .filter(run -> run.pace == MonitorTimes.Pace.QUICK)
                    .forEach(run -> run.released.join());
        } else {
            Map<Boolean, List<Monitor>> byWait = Lists.grouped(due, this::lastRunWaited);
            start(byWait.getOrDefault(true, List.of()), at);
            work.run(byWait.getOrDefault(false, List.of()), at, shares.budgets()::charging, monitor -> true);
        }
    }

    /** Starts again, without their slow neighbours, the monitors that have waited too long. Call it often. */
    public void look() {
        List<TimedRun> all;
        synchronized (this) {
            all = List.copyOf(running);
        }
        for (TimedRun run : all) {
            List<Monitor> waiting = run.giveUpWaiting();
            if (!waiting.isEmpty()) {
                start(waiting, run.at);
                run.released.complete(null);
            }
        }
    }

    private List<TimedRun> start(List<Monitor> due, Instant at) {
        Duration patience = MonitorTimes.patienceOf(due);
        List<TimedRun> runs;
        synchronized (this) {
            Set<MonitorId> busy = due.isEmpty() ? Set.of() : busy();
            List<Monitor> free = new ArrayList<>();
            for (Monitor monitor : due) {
                if (busy.contains(monitor.id())) {
                    owed.put(monitor.id(), new Owed(monitor, at));
                } else {
                    free.add(monitor);
                }
            }
            runs = times.groups(free, patience, this::lastRunWaited).stream()
                    .map(group -> new TimedRun(group, at, patience, times, shares))
                    .toList();
            running.addAll(runs);
        }
        runs.forEach(run -> aside.execute(() -> evaluate(run)));
        return runs;
    }

    private void evaluate(TimedRun run) {
        try {
            work.run(run.monitors(), run.at, run::timing, run::answersFor);
        } finally {
            run.end();
            List<Owed> late = takeOwed(run);
            run.released.complete(null);
            Lists.grouped(late, Owed::at).forEach((at, own) -> start(Lists.mapped(own, Owed::monitor), at));
        }
    }

    private synchronized List<Owed> takeOwed(TimedRun ended) {
        running.remove(ended);
        return ended.monitors().stream()
                .map(monitor -> owed.remove(monitor.id()))
                .filter(Objects::nonNull)
                .toList();
    }

    private Set<MonitorId> busy() {
        return running.stream()
                .flatMap(run -> run.monitors().stream())
                .map(Monitor::id)
                .collect(Collectors.toSet());
    }

    private boolean lastRunWaited(Monitor monitor) {
        Run run = alertState.lastRun(monitor);
        return run != null && run.failure() != null && run.failure().waited();
    }
}
