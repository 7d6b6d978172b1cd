package dev.belfry.engine.alerting.daemon.health;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.sharing.Budgets;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.delivery.OutboxSender;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.StoredSeries;
import dev.belfry.engine.alerting.store.StoredWatch;
import dev.belfry.engine.alerting.store.outbox.Backlog;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.policy.BrokenPromise;
import dev.belfry.engine.support.Lists;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Raises the faults that no evaluation finds, and keeps the state bounded. */
public final class Housekeeping {
    /** Shorter outages are what retries are for. */
    private static final Duration OUTAGE_WORTH_TELLING = Duration.ofMinutes(5);

    private static final Duration RENEW_AFTER = Duration.ofSeconds(15);
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(1);
    private static final int MOST_REJECTIONS_NAMED = 100;

    private static final String CONFIG_REFUSED =
            "the changed configuration was refused. The former one stays in force, but a restart would fail or stop monitors. The log has the cause";

    private final Store store;
    private final LiveRules rules;
    private final OutboxSender sender;
    private final Evaluator evaluator;
    private final Budgets budgets;
    private final AlertTransactions transactions;
    private final InstantSource clock;
    private final Map<Fault, Map<Key, Fault.Finding>> reported = new EnumMap<>(Fault.class);
    private volatile boolean configRefused;

    public Housekeeping(
            Store store,
            LiveRules rules,
            OutboxSender sender,
            Evaluator evaluator,
            Budgets budgets,
            AlertTransactions transactions,
            InstantSource clock) {
        this.store = store;
        this.rules = rules;
        this.sender = sender;
        this.evaluator = evaluator;
        this.budgets = budgets;
        this.transactions = transactions;
        this.clock = clock;
    }

    public void setConfigRefused(boolean refused) {
        configRefused = refused;
    }

    public void reportFaults() {
        reportOfThisNode(
                Fault.CONFIG_REFUSED, configRefused ? Map.of(Key.EMPTY, Fault.Finding.of(CONFIG_REFUSED)) : Map.of());
        report(Fault.DESTINATION_FAILING, failingDestinations());
        reportOfThisNode(Fault.PROMISE_BROKEN, brokenPromises());
        budgets.save(false);
        report(Fault.BUDGET_SPENT, spentBudgets());
    }

    private Map<Key, Fault.Finding> spentBudgets() {
        Map<Key, Fault.Finding> causes = new LinkedHashMap<>();
        budgets.spent().forEach((team, message) -> causes.put(Fault.of(team, Key.EMPTY), Fault.Finding.of(message)));
        return causes;
    }

    /** @param warnings by source and table */
    public void reportLinesLeftOut(Map<Key, String> warnings) {
        Map<Key, Fault.Finding> causes = new LinkedHashMap<>();
        warnings.forEach((key, warning) -> causes.put(key, Fault.Finding.of(warning)));
        reportOfThisNode(Fault.LINES_LEFT_OUT, causes);
    }

    public void prune(Instant before) {
        State state = store.state();
        state.change(handle -> state.alertState().prune(clock.instant()));
        state.prune(before);
        store.firings().catchUp();
        store.firings().prune(before);
        store.timeline().prune(before, state.alertState().alertsByMonitor().committed());
        store.outbox().prune(before);
        new StoredSeries(store.database()).prune(clock.instant());
        new StoredWatch(store).prune(clock.instant());
        store.audit().prune(before);
    }

    /**
     * For a fault that only one node of a cluster can see. That node keeps renewing its alert, and another clears it
     * only once that has stopped.
     */
    private void reportOfThisNode(Fault fault, Map<Key, Fault.Finding> causes) {
        if (!store.database().isShared()) {
            report(fault, causes);
            return;
        }
        Duration age = store.state().alertState().alertsOf(fault.monitorName()).alerts().stream()
                .map(alert ->
                        Duration.between(alert.last().at(), clock.instant()).abs())
                .min(Comparator.naturalOrder())
                .orElse(null);
        boolean changed = !causes.equals(reported.getOrDefault(fault, Map.of()));
        boolean due =
                age == null ? !causes.isEmpty() : age.compareTo(causes.isEmpty() ? ABANDONED_AFTER : RENEW_AFTER) >= 0;
        if (changed || due) {
            reported.remove(fault);
            report(fault, causes);
        }
    }

    private void report(Fault fault, Map<Key, Fault.Finding> causes) {
        if (!causes.equals(reported.get(fault))) {
            transactions.step(machine -> machine.reportFindings(fault, causes));
            reported.put(fault, causes);
        }
    }

    private Map<Key, Fault.Finding> failingDestinations() {
        Map<Key, Fault.Finding> causes = new LinkedHashMap<>();
        for (Backlog backlog : sender.health()) {
            String name = backlog.destination();
            Instant since = backlog.failingSince();
            if (backlog.failed() > 0) {
                String message =
                        "destination %s has rejected notifications (%s). They are retried. See: belfry deliveries --failed";
                causes.put(
                        Key.of("destination", name),
                        new Fault.Finding(message.formatted(name, backlog.lastError()), rejections(name)));
            } else if (since != null && since.plus(OUTAGE_WORTH_TELLING).isBefore(clock.instant())) {
                String message = "destination %s is not taking notifications (%s). They are kept, and will be sent";
                causes.put(
                        Key.of("destination", name),
                        new Fault.Finding(message.formatted(name, backlog.lastError()), List.of("it does not answer")));
            }
        }
        return causes;
    }

    /** Its own alert's messages are left out, since each update of that would cause the next. */
    private List<String> rejections(String destination) {
        return store.outbox().failedAt(destination, MOST_REJECTIONS_NAMED).stream()
                .filter(one -> !one.notification().monitor().equals(Fault.DESTINATION_FAILING.monitorName()))
                .map(one -> "notification %s, the %s of %s"
                        .formatted(
                                one.id(),
                                Text.lowerCase(one.notification().event()),
                                one.notification().monitor()))
                .toList();
    }

    private Map<Key, Fault.Finding> brokenPromises() {
        Map<Key, Fault.Finding> causes = new LinkedHashMap<>();
        // Monitors that share a scan find the same fault, which is told once.
        Lists.grouped(
                        evaluator.brokenPromises(clock.instant()).stream()
                                .filter(promise -> promise.monitor()
                                        .equals(rules.current()
                                                .monitorIndex()
                                                .get(promise.monitor().id())))
                                .toList(),
                        BrokenPromise::message)
                .forEach((message, promises) -> causes.put(
                        Key.of(
                                "monitor",
                                Collections.min(Lists.mapped(
                                        promises, promise -> promise.monitor().name()))),
                        Fault.Finding.of(message)));
        return causes;
    }
}
