package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.machine.FloodStart;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.sharing.RunSplitter;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.policy.BrokenPromise;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Evaluates monitors, and hands the results to the alert machine. */
public final class Evaluations {
    private final AlertState alertState;
    private final LiveRules rules;
    private final Evaluator evaluator;
    private final AlertTransactions transactions;
    private final Explanations explanations;
    private final Rechecks rechecks;
    private final InstantSource clock;
    private final List<Consumer<List<Evaluation>>> listeners = new CopyOnWriteArrayList<>();

    public Evaluations(
            AlertState alertState,
            LiveRules rules,
            Evaluator evaluator,
            AlertTransactions transactions,
            Rechecks rechecks,
            Executor aside,
            InstantSource clock) {
        this.alertState = alertState;
        this.rules = rules;
        this.evaluator = evaluator;
        this.transactions = transactions;
        this.explanations = new Explanations(alertState, evaluator, transactions, aside);
        this.rechecks = rechecks;
        this.clock = clock;
    }

    /** The listener gets each round's evaluations once they are recorded. */
    public void listen(Consumer<List<Evaluation>> listener) {
        listeners.add(listener);
    }

    /**
     * The {@link RunSplitter.Work}. A result that is out of date by the time it comes is dropped, and its monitor is
     * evaluated again.
     */
    public void run(
            List<Monitor> begun, Instant at, UnaryOperator<Statement.Runner> timing, Predicate<Monitor> counts) {
        if (begun.isEmpty()) {
            return;
        }
        rechecks.begin(begun);
        Function<MonitorId, Memory> memories = alertState.memories(begun);
        List<Evaluation> evaluations = evaluator.evaluate(begun, at, memories, timing).stream()
                .filter(evaluation -> counts.test(evaluation.monitor()))
                .toList();
        if (evaluations.isEmpty()) {
            return;
        }
        List<Monitor> due = begun.stream().filter(counts).toList();
        List<@Nullable Run> before =
                due.stream().<@Nullable Run>map(alertState::lastRun).toList();

        Set<MonitorId> outdated;
        try {
            outdated = record(evaluations, monitor -> isOutdated(monitor, memories.apply(monitor.id()), at));
        } catch (StoreException e) {
            due.forEach(monitor -> rechecks.retry(monitor, clock.instant()));
            throw e;
        }
        for (int i = 0; i < due.size(); i++) {
            rechecks.after(due.get(i), before.get(i), alertState.lastRun(due.get(i)), clock.instant());
        }

        List<Evaluation> recorded = without(outdated, evaluations);
        if (!recorded.isEmpty()) {
            listeners.forEach(listener -> listener.accept(recorded));
        }
        run(
                outdated.stream()
                        .map(rules.monitors()::get)
                        .filter(Objects::nonNull)
                        .toList(),
                at,
                timing,
                counts);
    }

    /** For {@code belfry:append-only-broken}. Monitors that share a scan find the same fault, which is told once. */
    public Map<Key, Fault.Finding> brokenPromises() {
        Map<String, String> firstMonitors = new TreeMap<>();
        for (BrokenPromise promise : evaluator.brokenPromises(clock.instant())) {
            Monitor monitor = promise.monitor();
            if (monitor.equals(rules.monitors().get(monitor.id()))) {
                firstMonitors.merge(promise.message(), monitor.name(), BinaryOperator.minBy(String::compareTo));
            }
        }
        Map<Key, Fault.Finding> findings = new LinkedHashMap<>();
        firstMonitors.forEach((message, name) -> findings.put(Key.of("monitor", name), Fault.Finding.of(message)));
        return findings;
    }

    /** Whether both would come to the same verdicts. */
    static boolean judgeAlike(Monitor one, Monitor other) {
        return one.which().equals(other.which())
                && one.what().equals(other.what())
                && one.severity() == other.severity()
                && one.noData() == other.noData();
    }

    /** @return the monitors whose results were out of date, which is decided within the transaction */
    private Set<MonitorId> record(List<Evaluation> evaluations, Predicate<Monitor> isOutdated) {
        Set<MonitorId> outdated = new LinkedHashSet<>();
        UnaryOperator<List<Evaluation>> current = some -> {
            some.stream().map(Evaluation::monitor).filter(isOutdated).forEach(monitor -> outdated.add(monitor.id()));
            return without(outdated, some);
        };
        if (FloodStart.isFlood(evaluations, alertState)) {
            transactions.stepAndSend(machine -> machine.startFlood(current.apply(evaluations)));
        }
        explanations.record(
                evaluations,
                (ready, explained) -> transactions.stepForEach(
                        ready,
                        (machine, some) -> {
                            machine.record(current.apply(some));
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

    /** It was edited, removed or overtaken while it ran, or someone accepted a new schema. */
    private boolean isOutdated(Monitor evaluated, Memory used, Instant at) {
        Monitor present = rules.monitors().get(evaluated.id());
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
        Run run = alertState.lastRun(monitor);
        Instant recorded = run == null ? null : run.succeededAt();
        return recorded != null && !recorded.equals(used.succeededAt()) && at.isAfter(recorded);
    }

    private static List<Evaluation> without(Set<MonitorId> monitors, List<Evaluation> evaluations) {
        return evaluations.stream()
                .filter(evaluation -> !monitors.contains(evaluation.monitor().id()))
                .toList();
    }
}
