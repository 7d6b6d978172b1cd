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
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Schedule;
import dev.belfry.rules.read.RuleFiles;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/** Decides what to evaluate, and keeps the alerts in step with the monitors in force. */
public final class EvaluationRunner {

    private final State state;
    private final LiveRules rules;
    private final ForEachRefresher forEachRefresher;
    private final LineageRefresher lineageRefresher;
    private final RulePublisher publisher;
    private final Evaluations evaluations;
    private final AlertTransactions transactions;
    private final Rechecks rechecks;
    private final InstantSource clock;
    private final Retirement retirement;

    public EvaluationRunner(
            Store store,
            LiveRules rules,
            ForEachRefresher forEachRefresher,
            LineageRefresher lineageRefresher,
            Evaluations evaluations,
            AlertTransactions transactions,
            Rechecks rechecks,
            InstantSource clock) {
        this.state = store.state();
        this.rules = rules;
        this.forEachRefresher = forEachRefresher;
        this.lineageRefresher = lineageRefresher;
        this.publisher = new RulePublisher(store, rules);
        this.evaluations = evaluations;
        this.transactions = transactions;
        this.rechecks = rechecks;
        this.clock = clock;
        this.retirement = new Retirement(state, clock);
    }

    public void run(Slot slot, Instant at) {
        lineageRefresher.refresh(slot.source(), clock.instant(), this::reconcile);
        run(
                family -> ActiveRules.slotOf(family).equals(slot),
                activeRules -> evaluations.withoutTheSlow(activeRules.monitors().getOrDefault(slot, List.of()), at),
                at);
    }

    public void run(Rechecks.Batch batch) {
        Set<MonitorId> wanted = batch.monitors();
        try {
            lineageRefresher.refresh(batch.source(), clock.instant(), this::reconcile);
            run(
                    family -> wanted.contains(ActiveRules.idOf(family)),
                    activeRules -> activeRules.monitorIndex().on(batch.source()).stream()
                            .filter(monitor -> wanted.contains(monitor.id())
                                    || wanted.contains(ActiveRules.familyOf(monitor.id())))
                            .toList(),
                    batch.at());
        } finally {
            rechecks.done(batch);
        }
    }

    private void run(Predicate<Family> families, Function<ActiveRules, List<Monitor>> monitors, Instant at) {
        ActiveRules before = rules.current();
        CompletableFuture<Void> onboarded = forEachRefresher.refresh(
                before.rules().families().stream().filter(families).toList(), this::reconcile);
        evaluations.run(monitors.apply(rules.current()), at);
        var unused = onboarded.thenRun(() -> welcome(before.monitorIndex(), at));
    }

    /** An instance that is new or changed and was not in this round: it has a schedule of its own, or its row came late. */
    private void welcome(MonitorIndex before, Instant at) {
        MonitorIndex monitorIndex = rules.current().monitorIndex();
        if (!monitorIndex.equals(before)) {
            for (Monitor monitor : monitorIndex.all()) {
                Run run = evaluations.lastRun(monitor);
                if (!monitor.equals(before.get(monitor.id()))
                        && (run == null || run.at().isBefore(at))) {
                    catchUp(monitor, before);
                }
            }
        }
    }

    /** Puts these files in force. What is new, has changed or has missed its run is evaluated without waiting. */
    public synchronized void load(RuleFiles files) {
        load(() -> publisher.offer(files), (monitor, before) -> true);
    }

    /** Rows come while their source's monitors are running, which must not be taken for missed runs. */
    public synchronized void loadRows(Map<String, State.RuleTableRows> rows) {
        load(() -> rules.publish(rows), (monitor, before) -> !monitor.equals(before.get(monitor.id())));
    }

    private void load(Runnable publish, BiPredicate<Monitor, MonitorIndex> mayBeBehind) {
        MonitorIndex before = rules.lastKnown().monitorIndex();
        retirement.rulesLoaded();
        publish.run();
        ActiveRules activeRules = rules.current();
        activeRules.monitorIndex().all().stream()
                .filter(monitor -> mayBeBehind.test(monitor, before))
                .forEach(monitor -> catchUp(monitor, before));
        activeRules.rules().families().stream()
                .filter(family -> activeRules.awaited().contains(ActiveRules.idOf(family)))
                .forEach(
                        family -> rechecks.catchUp(ActiveRules.idOf(family), family.schedule(), null, clock.instant()));
        reconcile();
    }

    /** Puts this node's files in force, once no node has those that are. */
    public synchronized void takeOverAbandonedRules() {
        publisher.look().ifPresent(this::load);
    }

    private void catchUp(Monitor monitor, MonitorIndex before) {
        Monitor old = before.get(monitor.id());
        if (old != null && !Evaluations.judgeAlike(old, monitor) && monitor.schedule() instanceof Schedule.Every) {
            rechecks.soon(monitor.id());
        } else {
            rechecks.catchUp(monitor.id(), monitor.schedule(), evaluations.lastRun(monitor), clock.instant());
        }
    }

    /** Closes the alerts of removed monitors, once the files have settled. */
    public void settle() {
        retirement.whenDue(this::reconcile);
    }

    private void reconcile() {
        transactions.step(machine -> {
            ActiveRules activeRules = rules.current();
            boolean settled = retirement.hasSettled();
            machine.retireAbsent(retirement.spared(activeRules));
            machine.reportFindings(Fault.RULE_FILE_BROKEN, new BrokenFiles(state, rules).findings());
            machine.reportFindings(Fault.FOR_EACH_BROKEN, forEachRefresher.troubles(activeRules));
            machine.report(Fault.LINEAGE_BROKEN, lineageRefresher.troubles());
            machine.reviewAll();
            if (settled) {
                forEachRefresher.forgetAbsent(activeRules);
            }
        });
    }
}
