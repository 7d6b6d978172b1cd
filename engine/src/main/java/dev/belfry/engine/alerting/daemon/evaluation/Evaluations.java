package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.machine.FloodStart;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.sharing.TeamRuns;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates monitors, and hands the results to the alert machine. */
public final class Evaluations {
    private final AlertState alertState;
    private final LiveRules rules;
    private final Evaluator evaluator;
    private final AlertTransactions transactions;
    private final Explanations explanations;
    private final Rechecks rechecks;
    private final TeamRuns teamRuns;
    private final InstantSource clock;
    private final List<Consumer<List<Evaluation>>> listeners = new CopyOnWriteArrayList<>();

    public Evaluations(
            AlertState alertState,
            LiveRules rules,
            Evaluator evaluator,
            AlertTransactions transactions,
            Rechecks rechecks,
            Executor aside,
            Function<TeamRuns.Work, TeamRuns> teamRuns,
            InstantSource clock) {
        this.explanations = new Explanations(alertState, evaluator, transactions, aside);
        this.alertState = alertState;
        this.rules = rules;
        this.evaluator = evaluator;
        this.transactions = transactions;
        this.rechecks = rechecks;
        this.clock = clock;
        this.teamRuns = teamRuns.apply(this::run);
    }

    /** The listener gets each round's evaluations once they are recorded. */
    public void listen(Consumer<List<Evaluation>> listener) {
        listeners.add(listener);
    }

    /** @param due monitors of one source */
    void run(List<Monitor> due, Instant at) {
        if (!due.isEmpty()) {
            teamRuns.run(due, at, rules.current().monitorIndex().on(due.get(0).source()));
        }
    }

    /** Call it often, so that no team waits long for another's statements. */
    public void lookForSlowRuns() {
        teamRuns.look();
    }

    /** A result that is out of date by the time it comes is dropped, and its monitor is evaluated again. */
    private void run(
            List<Monitor> begun, Instant at, UnaryOperator<Statement.Runner> timing, Predicate<Monitor> counts) {
        if (begun.isEmpty()) {
            return;
        }
        rechecks.begin(begun);
        Function<MonitorId, Memory> memories = alertState.memories(begun);
        List<Evaluation> evaluations = evaluator.evaluate(begun, at, memories, timing).stream()
                .filter(evaluation -> counts.test(evaluation.monitor()))
                .toList();
        List<Monitor> due = begun.stream().filter(counts).toList();
        if (evaluations.isEmpty()) {
            return;
        }
        List<@Nullable Run> before = new ArrayList<>();
        due.forEach(monitor -> before.add(lastRun(monitor)));
        Set<MonitorId> outdated;
        try {
            outdated = record(evaluations, memories, at);
        } catch (StoreException e) {
            due.forEach(monitor -> rechecks.retry(monitor, clock.instant()));
            throw e;
        }
        for (int i = 0; i < due.size(); i++) {
            rechecks.after(due.get(i), before.get(i), lastRun(due.get(i)), clock.instant());
        }
        List<Evaluation> recorded = without(outdated, evaluations);
        if (!recorded.isEmpty()) {
            listeners.forEach(listener -> listener.accept(recorded));
        }
        MonitorIndex monitorIndex = rules.current().monitorIndex();
        run(
                outdated.stream()
                        .flatMap(id -> Stream.ofNullable(monitorIndex.get(id)))
                        .toList(),
                at,
                timing,
                counts);
    }

    /** Those whose last run timed out or met a lock are evaluated apart, so that the others do not wait for them. */
    List<Monitor> withoutTheSlow(List<Monitor> due, Instant at) {
        Map<Boolean, List<Monitor>> slow = due.stream().collect(Collectors.partitioningBy(monitor -> {
            Run run = lastRun(monitor);
            return run != null && run.failure() != null && run.failure().waited();
        }));
        slow.getOrDefault(true, List.of()).forEach(monitor -> rechecks.at(monitor.id(), at));
        return slow.getOrDefault(false, List.of());
    }

    @Nullable
    Run lastRun(Monitor monitor) {
        return alertState.runs().committed().get(monitor.id());
    }

    /** Whether both would come to the same verdicts. */
    static boolean judgeAlike(Monitor one, Monitor other) {
        return one.which().equals(other.which())
                && one.what().equals(other.what())
                && one.severity() == other.severity()
                && one.noData() == other.noData();
    }

    /** @return the monitors whose results were out of date */
    private Set<MonitorId> record(List<Evaluation> evaluations, Function<MonitorId, Memory> memories, Instant at) {
        if (FloodStart.isFlood(evaluations, alertState)) {
            transactions.stepAndSend(
                    machine -> machine.startFlood(without(outdatedOf(evaluations, memories, at), evaluations)));
        }
        Set<MonitorId> outdated = new LinkedHashSet<>();
        explanations.record(
                evaluations,
                (ready, explained) -> transactions.stepForEach(
                        ready,
                        (machine, some) -> {
                            outdated.addAll(outdatedOf(some, memories, at));
                            machine.record(without(outdated, some));
                            explained.forEach(machine::explain);
                        },
                        evaluation -> evaluation.monitor().name(),
                        (machine, evaluation) -> machine.record(List.of(new Evaluation.Failed(
                                evaluation.monitor(),
                                evaluation.at(),
                                false,
                                "Belfry cannot record its result; the log says why")))));
        return outdated;
    }

    private Set<MonitorId> outdatedOf(List<Evaluation> evaluations, Function<MonitorId, Memory> memories, Instant at) {
        MonitorIndex monitorIndex = rules.current().monitorIndex();
        return evaluations.stream()
                .map(Evaluation::monitor)
                .filter(monitor -> isOutdated(monitor, monitorIndex, memories.apply(monitor.id()), at))
                .map(Monitor::id)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** It was edited, removed or overtaken while it ran, or someone accepted a new schema. */
    private boolean isOutdated(Monitor evaluated, MonitorIndex monitorIndex, Memory used, Instant at) {
        Monitor present = monitorIndex.get(evaluated.id());
        return present == null
                || !judgeAlike(evaluated, present)
                || !Objects.equals(used.accepted(), alertState.accepted(present))
                || isOvertaken(present, used, at);
    }

    /**
     * An evaluation off schedule can overlap one on it. Whichever was recorded meanwhile may have read newer rows, even
     * for an earlier instant. After one for a later instant, the alert machine ignores this result anyway.
     */
    private boolean isOvertaken(Monitor monitor, Memory used, Instant at) {
        Run run = lastRun(monitor);
        Instant recorded = run == null ? null : run.succeededAt();
        return recorded != null && !recorded.equals(used.succeededAt()) && at.isAfter(recorded);
    }

    private static List<Evaluation> without(Set<MonitorId> monitors, List<Evaluation> evaluations) {
        return evaluations.stream()
                .filter(evaluation -> !monitors.contains(evaluation.monitor().id()))
                .toList();
    }
}
