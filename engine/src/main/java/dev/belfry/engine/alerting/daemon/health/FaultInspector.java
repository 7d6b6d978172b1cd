package dev.belfry.engine.alerting.daemon.health;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.delivery.OutboxSender;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.outbox.Backlog;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Looks for the faults of Belfry itself that no evaluation finds. A fault lasts while any running node finds it. */
public final class FaultInspector {
    /** Shorter outages are what retries are for. */
    private static final Duration OUTAGE_WORTH_TELLING = Duration.ofMinutes(5);

    private static final int MOST_REJECTIONS_NAMED = 100;
    private static final int MOST_MONITORS_NAMED = 5;
    private static final Fault.Finding CONFIG_REFUSED = Fault.Finding.of(
            "the changed configuration was refused. The former one stays in force, but a restart would fail or stop monitors. The log has the cause");

    private final Store store;
    private final OutboxSender sender;
    private final AlertTransactions transactions;
    private final InstantSource clock;
    private final Map<Fault, Supplier<Optional<Map<Key, Fault.Finding>>>> checks = new EnumMap<>(Fault.class);
    private volatile boolean configRefused;

    public FaultInspector(Store store, OutboxSender sender, AlertTransactions transactions, InstantSource clock) {
        this.clock = clock;
        this.store = store;
        this.sender = sender;
        this.transactions = transactions;
        add(Fault.CONFIG_REFUSED, () -> Optional.of(configRefused ? Map.of(Key.EMPTY, CONFIG_REFUSED) : Map.of()));
        add(Fault.DESTINATION_FAILING, () -> Optional.of(failingDestinations()));
    }

    /** @param check gives nothing while it cannot tell, which leaves the fault's alerts as they are */
    public void add(Fault fault, Supplier<Optional<Map<Key, Fault.Finding>>> check) {
        checks.put(fault, check);
    }

    public void setConfigRefused(boolean refused) {
        configRefused = refused;
    }

    /** @param nodeStopped called when another node of the cluster is found to have stopped */
    public void inspect(Runnable nodeStopped) {
        Map<Fault, Map<Key, Fault.Finding>> found = new EnumMap<>(Fault.class);
        checks.forEach((fault, check) -> check.get().ifPresent(findings -> found.put(fault, findings)));
        if (store.nodes().look(found)) {
            nodeStopped.run();
        }
        found.keySet()
                .forEach(fault ->
                        transactions.report(fault, "", () -> store.nodes().findings(fault)));
    }

    private Map<Key, Fault.Finding> failingDestinations() {
        Map<Key, Fault.Finding> findings = new LinkedHashMap<>();
        for (Backlog backlog : sender.health()) {
            String name = backlog.destination();
            Instant since = backlog.failingSince();
            if (backlog.failed() > 0) {
                String message =
                        "destination %s has rejected notifications (%s). They are retried.%s See: belfry deliveries --failed";
                findings.put(
                        Key.of("destination", name),
                        new Fault.Finding(
                                message.formatted(name, backlog.lastError(), unheard(name)), rejections(name)));
            } else if (since != null && since.plus(OUTAGE_WORTH_TELLING).isBefore(clock.instant())) {
                String message = "destination %s is not taking notifications (%s). They are kept, and will be sent.%s";
                findings.put(
                        Key.of("destination", name),
                        new Fault.Finding(
                                message.formatted(name, backlog.lastError(), unheard(name)),
                                List.of("a notification has been failing for 5 minutes")));
            }
        }
        return findings;
    }

    private String unheard(String destination) {
        List<String> monitors = store.outbox().monitorsWithPagesFor(destination).stream()
                .filter(name -> !name.equals(Fault.DESTINATION_FAILING.monitorName()))
                .toList();
        return monitors.isEmpty()
                ? ""
                : " The pages of " + Words.listed(monitors, MOST_MONITORS_NAMED) + " have not arrived.";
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
}
