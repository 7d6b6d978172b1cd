package dev.belfry.engine.alerting.daemon.sharing;

import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Evaluates the monitors of several teams together, so that their statements merge, and takes out those that would
 * keep another team waiting. Those then run beside the rest for as long as they are slow.
 */
public final class TeamRuns {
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
    private final Budgets budgets;
    private final Executor aside;
    private final ConnectionShares shares;
    private final MonitorTimes times = new MonitorTimes();
    private final Set<TimedRun> running = new HashSet<>();

    /** The monitors that fell due again while a slow run of theirs was under way. */
    private final Map<MonitorId, Owed> owed = new HashMap<>();

    public TeamRuns(Work work, Budgets budgets, ConnectionShares shares, Executor aside) {
        this.work = work;
        this.budgets = budgets;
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
        if (MonitorTimes.teamsOf(onSource).size() < 2) {
            work.run(due, at, budgets::charging, monitor -> true);
        } else {
            start(due, at).stream()
                    .filter(run -> run.pace == MonitorTimes.Pace.QUICK)
                    .forEach(run -> run.released.join());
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
        Duration patience = due.stream()
                .map(MonitorTimes::patienceOf)
                .min(Comparator.naturalOrder())
                .orElse(MonitorTimes.LEAST_PATIENCE);
        List<TimedRun> runs;
        synchronized (this) {
            Set<MonitorId> busy = busy();
            due.stream()
                    .filter(monitor -> busy.contains(monitor.id()))
                    .forEach(monitor -> owed.put(monitor.id(), new Owed(monitor, at)));
            runs =
                    times
                            .groups(
                                    due.stream()
                                            .filter(monitor -> !busy.contains(monitor.id()))
                                            .toList(),
                                    patience)
                            .stream()
                            .map(group -> new TimedRun(group, at, patience, times, shares, budgets))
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
            run.released.complete(null);
            Lists.grouped(takeOwed(run), Owed::at)
                    .forEach(
                            (at, late) -> start(late.stream().map(Owed::monitor).toList(), at));
        }
    }

    private synchronized List<Owed> takeOwed(TimedRun ended) {
        running.remove(ended);
        return owed.isEmpty()
                ? List.of()
                : ended.monitors().stream()
                        .flatMap(monitor -> Stream.ofNullable(owed.remove(monitor.id())))
                        .toList();
    }

    private Set<MonitorId> busy() {
        return running.stream()
                .filter(TimedRun::isApart)
                .flatMap(run -> run.monitors().stream())
                .map(Monitor::id)
                .collect(Collectors.toSet());
    }
}
