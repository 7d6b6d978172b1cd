package dev.belfry.engine.alerting.daemon.control;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.notifiers.text.Ids;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one person does to an incident from the message that paged them. Each act comes with the time of their click,
 * and doing it twice changes nothing.
 */
public record IncidentControls(
        Controls controls, Audit audit, Store store, AlertTransactions transactions, String monitor, String incident) {
    /** Past this, one silence takes the whole monitor. */
    private static final int MOST_KEYS_SILENCED = 100;

    private static final int MOST_ENTRIES = 20_000;

    public enum Outcome {
        /** The incident's message will show it. */
        DONE,
        /** It was done to an incident that is over, so nothing else will edit its message. */
        DONE_AFTERWARDS,
        DONE_BEFORE,
        NOTHING_LEFT
    }

    public IncidentControls {
        if (!audit.visibility().seesName(monitor)) {
            throw notYours();
        }
    }

    private String by() {
        return Objects.requireNonNull(audit.visibility().caller().person());
    }

    public Outcome acknowledge(Instant at) {
        return step((machine, alerts) -> acknowledge(machine, alerts, at, null) ? Outcome.DONE : Outcome.DONE_BEFORE);
    }

    public Outcome silence(Instant at, Duration length, Instant now) {
        return step((machine, alerts) -> {
            List<Selector> selectors = alerts.size() > MOST_KEYS_SILENCED
                    ? List.of(Selector.of(monitor))
                    : alerts.stream()
                            .map(alert -> new Selector(monitor, alert.monitor().source(), alert.fullKey(), Map.of()))
                            .toList();
            Map<String, Silence> existing =
                    store.state().alertState().silences().all();
            Set<Selector> silenced = existing.values().stream()
                    .filter(silence -> silence.isActive(now))
                    .map(Silence::selector)
                    .collect(Collectors.toSet());
            List<Silence> fresh = selectors.stream()
                    .map(audit.visibility()::narrowed)
                    .map(selector -> new Silence(
                            Ids.of(selector + " " + at).substring(0, 8),
                            selector,
                            by(),
                            "from Slack",
                            now,
                            now.plus(length)))
                    .filter(silence -> !silenced.contains(silence.selector()) && !existing.containsKey(silence.id()))
                    .toList();
            if (fresh.isEmpty()) {
                return Outcome.DONE_BEFORE;
            }
            String words = "for " + Durations.format(length);
            machine.remark(
                    monitor,
                    incident,
                    "silenced " + words + " by " + by()
                            + (alerts.size() > MOST_KEYS_SILENCED ? ", with all keys of the monitor" : ""));
            fresh.forEach(machine::silence);
            audit.ofAlerts(by(), "silenced " + words, alerts);
            return Outcome.DONE;
        });
    }

    /** Whoever calls it a false alarm has seen it, so this acknowledges it too. */
    public Outcome markAsFalseAlarm(Instant at) {
        List<Firing> told = firings();
        if (told.isEmpty()) {
            return Outcome.NOTHING_LEFT;
        }
        Set<Long> ids = told.stream().map(Firing::id).collect(Collectors.toSet());
        return transactions.call(machine -> {
            // Read again under the lock, since another node may have the other half of a double click.
            Set<Long> settled = store.firings().marked(monitor).stream()
                    .filter(firing -> ids.contains(firing.id()))
                    .filter(firing -> firing.mark() == Firing.Mark.FALSE_ALARM
                            || Objects.requireNonNull(firing.markedAt()).isAfter(at))
                    .map(Firing::id)
                    .collect(Collectors.toSet());
            List<Firing> unmarked = told.stream()
                    .filter(firing -> !settled.contains(firing.id()))
                    .toList();
            if (unmarked.isEmpty()) {
                return Outcome.DONE_BEFORE;
            }
            List<Alert> alerts = machine.toldIn(monitor, incident);
            controls.mark(machine, unmarked, Firing.Mark.FALSE_ALARM, null, by());
            boolean open = machine.remark(monitor, incident, "marked as a false alarm by " + by());
            acknowledge(machine, alerts, at, "a false alarm");
            return open ? Outcome.DONE : Outcome.DONE_AFTERWARDS;
        });
    }

    /** A conversation keeps one message through later pages, and a click from before one of them does not answer it. */
    private boolean acknowledge(AlertMachine machine, List<Alert> alerts, Instant at, @Nullable String note) {
        List<Alert> waiting = alerts.stream()
                .filter(alert -> !alert.acknowledged()
                        && (alert.page().number() == 1
                                || !alert.page().raisedAt().isAfter(at)))
                .toList();
        machine.acknowledge(waiting, by(), " in Slack", note);
        audit.ofAlerts(by(), "acknowledged", waiting);
        return !waiting.isEmpty();
    }

    /** The incident may be over, so what it was about is read from the timeline. */
    private List<Firing> firings() {
        Map<String, Instant> toldAt = new HashMap<>();
        for (TimelineEntry entry :
                store.timeline().ofMonitor(monitor, entry -> incident.equals(entry.incident()), MOST_ENTRIES)) {
            if (!audit.visibility().sees(monitor, entry.source(), entry.key())) {
                throw notYours();
            }
            toldAt.putIfAbsent(Objects.requireNonNull(entry.alert()), entry.at());
        }
        store.firings().catchUp();
        return toldAt.entrySet().stream()
                .flatMap(told -> store.firings().lastBy(told.getKey(), told.getValue()).stream())
                .toList();
    }

    private Outcome step(BiFunction<AlertMachine, List<Alert>, Outcome> act) {
        return transactions.call(machine -> {
            List<Alert> alerts = machine.toldIn(monitor, incident);
            if (!alerts.stream().allMatch(audit.visibility()::sees)) {
                throw notYours();
            }
            return alerts.isEmpty() ? Outcome.NOTHING_LEFT : act.apply(machine, alerts);
        });
    }

    private static Refusal notYours() {
        return Refusal.forbidden("this is not your team's alert");
    }
}
