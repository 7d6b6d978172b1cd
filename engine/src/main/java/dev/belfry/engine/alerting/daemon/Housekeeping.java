package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.delivery.OutboxSender;
import dev.belfry.engine.alerting.store.Backlog;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Raises the faults that no evaluation finds, and keeps the state bounded. */
final class Housekeeping {
    /** Shorter outages are what retries are for. */
    private static final Duration OUTAGE_WORTH_TELLING = Duration.ofMinutes(5);

    private static final String CONFIG_REFUSED =
            "the changed configuration was refused. The former one stays in force, but a restart would fail. The log has the cause";

    private final Store store;
    private final OutboxSender sender;
    private final Evaluator evaluator;
    private final AlertTransactions transactions;
    private final InstantSource clock;
    private final Map<Fault, Map<Key, String>> reported = new EnumMap<>(Fault.class);
    private volatile boolean configRefused;

    Housekeeping(
            Store store,
            OutboxSender sender,
            Evaluator evaluator,
            AlertTransactions transactions,
            InstantSource clock) {
        this.store = store;
        this.sender = sender;
        this.evaluator = evaluator;
        this.transactions = transactions;
        this.clock = clock;
    }

    void setConfigRefused(boolean refused) {
        configRefused = refused;
    }

    void reportFaults() {
        report(Fault.CONFIG_REFUSED, configRefused ? Map.of(Key.EMPTY, CONFIG_REFUSED) : Map.of());
        report(Fault.DESTINATION_FAILING, failingDestinations());
        report(Fault.PROMISE_BROKEN, brokenPromises());
    }

    void prune(Instant before) {
        State state = store.state();
        state.change(handle -> state.alertState().prune(clock.instant()));
        state.prune(before);
        store.firings().catchUp();
        store.firings().prune(before);
        store.timeline().prune(before, state.alertState().alertsByMonitor().committed());
        store.outbox().prune(before);
        store.audit().prune(before);
    }

    /** Only changes are reported, so a node that has seen nothing does not clear what another has seen. */
    private void report(Fault fault, Map<Key, String> causes) {
        if (!causes.equals(reported.get(fault))) {
            transactions.step(machine -> machine.report(fault, causes));
            reported.put(fault, causes);
        }
    }

    private Map<Key, String> failingDestinations() {
        Map<Key, String> causes = new LinkedHashMap<>();
        for (Backlog backlog : sender.health()) {
            String name = backlog.destination();
            Instant since = backlog.failingSince();
            if (backlog.failed() > 0) {
                causes.put(
                        Key.of("destination", name),
                        "destination %s has rejected notifications (%s). See: belfry deliveries"
                                .formatted(name, backlog.lastError()));
            } else if (since != null && since.plus(OUTAGE_WORTH_TELLING).isBefore(clock.instant())) {
                causes.put(
                        Key.of("destination", name),
                        "destination %s is not taking notifications (%s). They are kept, and will be sent"
                                .formatted(name, backlog.lastError()));
            }
        }
        return causes;
    }

    private Map<Key, String> brokenPromises() {
        Map<Key, String> causes = new LinkedHashMap<>();
        for (Readings.BrokenPromise promise : evaluator.brokenPromises()) {
            promise.monitors().stream()
                    .map(MonitorId::name)
                    .min(Comparator.naturalOrder())
                    .ifPresent(name -> causes.put(Key.of("monitor", name), promise.message()));
        }
        return causes;
    }
}
