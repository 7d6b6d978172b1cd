package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.StoreException;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.model.Schedule;
import dev.belfry.rules.read.RuleFiles;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides what to evaluate, and keeps the alerts in step with the monitors in force. */
final class EvaluationRunner {

    /** An editor may save a file in pieces, each of them valid, so what has vanished gets this long to come back. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    private final State state;
    private final LiveRules rules;
    private final ForEachRefresher forEachRefresher;
    private final LineageRefresher lineageRefresher;
    private final RulePublisher publisher;
    private final Evaluations evaluations;
    private final AlertTransactions transactions;
    private final Rechecks rechecks;
    private final InstantSource clock;
    private volatile @Nullable Instant loadedAt;

    EvaluationRunner(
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
    }

    void run(Slot slot, Instant at) {
        lineageRefresher.refresh(slot.source(), clock.instant(), this::reconcile);
        run(
                family -> ActiveRules.slotOf(family).equals(slot),
                activeRules -> activeRules.monitors().getOrDefault(slot, List.of()),
                at);
    }

    void run(Rechecks.Batch batch) {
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
    synchronized void load(RuleFiles files) {
        load(() -> publisher.offer(files), (monitor, before) -> true);
    }

    /** Rows come while their source's monitors are running, which must not be taken for missed runs. */
    synchronized void loadRows(Map<String, State.RuleTableRows> rows) {
        load(() -> rules.publish(rows), (monitor, before) -> !monitor.equals(before.get(monitor.id())));
    }

    private void load(Runnable publish, BiPredicate<Monitor, MonitorIndex> mayBeBehind) {
        MonitorIndex before = rules.lastKnown().monitorIndex();
        loadedAt = clock.instant();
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
    synchronized void takeOverAbandonedRules() {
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
    void settle() {
        Instant since = loadedAt;
        if (since != null && Duration.between(since, clock.instant()).abs().compareTo(SETTLING) >= 0) {
            loadedAt = null;
            try {
                reconcile();
            } catch (StoreException e) {
                loadedAt = since;
                throw e;
            }
        }
    }

    private void reconcile() {
        transactions.step(machine -> {
            ActiveRules activeRules = rules.current();
            boolean settled = loadedAt == null;
            machine.retireAbsent((id, run) -> !settled
                    || activeRules.mayOnlySeemGone(id, run)
                    || state.rules().stranded().contains(id.name()));
            machine.report(Fault.RULE_FILE_BROKEN, brokenFiles());
            machine.report(Fault.FOR_EACH_BROKEN, forEachRefresher.troubles(activeRules));
            machine.report(Fault.LINEAGE_BROKEN, lineageRefresher.troubles());
            machine.reviewAll();
            if (settled) {
                forEachRefresher.forgetAbsent(activeRules);
            }
        });
    }

    private Map<Key, String> brokenFiles() {
        State.Rules files = state.rules();
        Map<Key, String> causes = new LinkedHashMap<>();
        files.errors().forEach((file, errors) -> {
            List<String> lines = errors.lines().toList();
            causes.put(
                    Fault.of(rules.ownerOf(file), Key.of("file", file)),
                    lead(file, files.texts().containsKey(file)) + Words.firstOf(lines.get(0), lines.size()));
        });
        return causes;
    }

    private static String lead(String file, boolean hasLastGood) {
        if (RowPath.isRow(file)) {
            return hasLastGood ? "a row is broken, and its last good version stays in force: " : "";
        }
        return hasLastGood
                ? "a rule file is broken, and its last good version stays in force: "
                : "rules cannot be loaded: ";
    }
}
