package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.daemon.rules.BrokenFiles;
import dev.belfry.engine.alerting.daemon.rules.ForEachRefresher;
import dev.belfry.engine.alerting.daemon.rules.LineageRefresher;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.rules.Retirement;
import dev.belfry.engine.alerting.daemon.rules.RulePublisher;
import dev.belfry.engine.alerting.daemon.sharing.RunSplitter;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.time.Schedule;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Decides what to evaluate, and keeps the alerts in step with the monitors in force. */
public final class EvaluationRunner {
    private final State state;
    private final LiveRules rules;
    private final RulePublisher publisher;
    private final ForEachRefresher forEach;
    private final LineageRefresher lineage;
    private final RunSplitter runs;
    private final AlertTransactions transactions;
    private final Rechecks rechecks;
    private final InstantSource clock;
    private final Retirement retirement;

    public EvaluationRunner(
            Store store,
            LiveRules rules,
            ForEachRefresher forEach,
            LineageRefresher lineage,
            RunSplitter runs,
            AlertTransactions transactions,
            Rechecks rechecks,
            InstantSource clock) {
        this.state = store.state();
        this.rules = rules;
        this.publisher = new RulePublisher(store, rules, clock);
        this.forEach = forEach;
        this.lineage = lineage;
        this.runs = runs;
        this.transactions = transactions;
        this.rechecks = rechecks;
        this.clock = clock;
        this.retirement = new Retirement(state, clock);
    }

    public void run(Slot slot, Instant at) {
        refresh(
                slot.source(),
                family -> ActiveRules.slotOf(family).equals(slot),
                at,
                () -> rules.current().monitors().getOrDefault(slot, List.of()));
    }

    public void run(Rechecks.Batch batch) {
        Set<MonitorId> wanted = batch.monitors();
        try {
            refresh(
                    batch.source(),
                    family -> wanted.contains(ActiveRules.idOf(family)),
                    batch.at(),
                    () -> rules.monitors().on(batch.source()).stream()
                            .filter(one -> wanted.contains(one.id()) || wanted.contains(ActiveRules.familyOf(one.id())))
                            .toList());
        } finally {
            rechecks.done(batch);
        }
    }

    /** Puts these files in force. What is new, has changed or has missed its run is evaluated without waiting. */
    public synchronized void load(RuleFiles files) {
        MonitorIndex before = rules.lastKnown();
        publisher.offer(files);
        catchUp(before, monitor -> true);
    }

    /** Rows come while their source's monitors are running, so only those that have changed are evaluated again. */
    public synchronized void loadRows(Map<String, State.RuleTableRows> rows) {
        MonitorIndex before = rules.lastKnown();
        publisher.publishRows(rows);
        catchUp(before, monitor -> !monitor.equals(before.get(monitor.id())));
    }

    /** Puts this node's files in force, once no node has those that are. */
    public synchronized void takeOverAbandonedRules() {
        MonitorIndex before = rules.lastKnown();
        if (publisher.takeOverIfAbandoned()) {
            catchUp(before, monitor -> true);
        }
    }

    /** Asks again for the evaluations that were lost with a node that has stopped, or in an outage of the state. */
    public void catchUp() {
        catchUp(rules.monitors(), monitor -> true);
    }

    /** Closes the alerts of removed monitors, once the files have settled. */
    public void retireRemoved() {
        retirement.whenDue(this::reconcile);
    }

    /** @param due asked once the families' rows have been read */
    private void refresh(String source, Predicate<Family> families, Instant at, Supplier<List<Monitor>> due) {
        lineage.refresh(source, clock.instant(), this::reconcile);
        ActiveRules before = rules.current();
        CompletableFuture<Void> rowsRead = forEach.refresh(
                before.rules().families().stream().filter(families).toList(), this::reconcile);
        runs.run(due.get(), at, rules.monitors().on(source));
        var unused = rowsRead.thenRun(() -> catchUpNewInstances(before.monitorIndex(), at));
    }

    /** An instance that is new or changed missed this round if it has a schedule of its own, or its row came late. */
    private void catchUpNewInstances(MonitorIndex before, Instant at) {
        if (!rules.monitors().equals(before)) {
            for (Monitor monitor : rules.monitors().all()) {
                Run run = state.alertState().lastRun(monitor);
                if (!monitor.equals(before.get(monitor.id()))
                        && (run == null || run.at().isBefore(at))) {
                    catchUp(monitor, before);
                }
            }
        }
    }

    private void catchUp(MonitorIndex before, Predicate<Monitor> mayBeBehind) {
        ActiveRules active = rules.current();
        active.monitorIndex().all().stream().filter(mayBeBehind).forEach(monitor -> catchUp(monitor, before));
        for (Family family : active.rules().families()) {
            if (active.awaited().contains(ActiveRules.idOf(family))) {
                rechecks.catchUp(ActiveRules.idOf(family), family.schedule(), null, clock.instant());
            }
        }
        reconcile();
    }

    private void catchUp(Monitor monitor, MonitorIndex before) {
        Monitor old = before.get(monitor.id());
        if (old != null && !Evaluations.judgeAlike(old, monitor) && monitor.schedule() instanceof Schedule.Every) {
            rechecks.soon(monitor.id());
        } else {
            rechecks.catchUp(
                    monitor.id(), monitor.schedule(), state.alertState().lastRun(monitor), clock.instant());
        }
    }

    private void reconcile() {
        transactions.step(machine -> {
            ActiveRules active = rules.current();
            machine.retireAbsent(retirement.spared(active));
            machine.report(Fault.RULE_FILE_BROKEN, "", new BrokenFiles(state, rules).findings());
            machine.report(Fault.FOR_EACH_BROKEN, "", forEach.findings(active));
            machine.report(Fault.LINEAGE_BROKEN, "", lineage.findings());
            machine.reviewAll();
            if (retirement.hasSettled()) {
                forEach.forgetAbsent(active);
            }
        });
    }
}
