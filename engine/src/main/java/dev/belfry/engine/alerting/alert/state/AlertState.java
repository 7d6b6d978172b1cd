package dev.belfry.engine.alerting.alert.state;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.querying.explain.BreachingKey;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the alert machine knows. The daemon stores it; a replay keeps it in memory.
 *
 * @param attempts by alert id
 * @param catchUps by alert id
 * @param explanations by alert id
 * @param keptBack by the id of the alert that was muted
 */
public record AlertState(
        TransactionalMap<String, MonitorAlerts> alertsByMonitor,
        TransactionalMap<MonitorId, Run> runs,
        TransactionalMap<MonitorId, StoredMemory> memories,
        TransactionalMap<String, Silence> silences,
        TransactionalMap<String, Attempts> attempts,
        TransactionalMap<String, KeptBack> keptBack,
        TransactionalMap<String, CatchUp> catchUps,
        TransactionalMap<String, Explained> explanations) {

    public AlertState() {
        this(
                new TransactionalMap<>(),
                new TransactionalMap<>(),
                new TransactionalMap<>(),
                new TransactionalMap<>(),
                new TransactionalMap<>(),
                new TransactionalMap<>(),
                new TransactionalMap<>(),
                new TransactionalMap<>());
    }

    public void commit() {
        List.of(alertsByMonitor, runs, memories, silences, attempts, keptBack, catchUps, explanations)
                .forEach(TransactionalMap::commit);
    }

    /** The committed alerts under a monitor's name. */
    public MonitorAlerts alertsOf(String name) {
        return alertsByMonitor.committed().getOrDefault(name, MonitorAlerts.EMPTY);
    }

    /** When the alert's key was last found in breach. */
    public Instant seenAt(Alert alert) {
        return seenAt(alert, runs.get(alert.monitor()));
    }

    /** The same by the committed runs, for threads outside a step. */
    public Instant committedSeenAt(Alert alert) {
        return seenAt(alert, runs.committed().get(alert.monitor()));
    }

    private static Instant seenAt(Alert alert, @Nullable Run run) {
        Instant judgedAt = run == null || !alert.last().isCurrent() ? null : run.judgedAt();
        return judgedAt == null ? alert.last().at() : judgedAt;
    }

    /** Drops the silences that are over, and what is noted of alerts that have long closed. */
    public void prune(Instant now) {
        silences.all().values().stream()
                .filter(silence -> silence.until().isBefore(now))
                .forEach(silence -> silences.remove(silence.id()));
        Set<String> open = alertsByMonitor.all().values().stream()
                .flatMap(monitorAlerts -> monitorAlerts.alerts().stream())
                .map(Alert::id)
                .collect(Collectors.toSet());
        attempts.all().forEach((id, made) -> {
            if (!open.contains(id) && !made.countAt(now)) {
                attempts.remove(id);
            }
        });
        explanations.all().keySet().stream().filter(id -> !open.contains(id)).forEach(explanations::remove);
        catchUps.all().forEach((id, catchUp) -> {
            if (catchUp.isForgottenAt(now)) {
                catchUps.remove(id);
            }
        });
        keptBack.all().forEach((id, kept) -> {
            if (!open.contains(kept.parent())) {
                keptBack.remove(id);
            }
        });
    }

    /** What each of the monitor's committed and acknowledged alerts last said. */
    public Map<Key, Evidence> acknowledged(MonitorId monitor) {
        return alertsOf(monitor.name()).alerts().stream()
                .filter(alert -> alert.acknowledged() && alert.monitor().equals(monitor))
                .collect(Collectors.toMap(Alert::key, alert -> alert.last().evidence()));
    }

    /** Whether recording this would open or close an alert, or change its severity. */
    public boolean wouldChange(Evaluation.Judged judged) {
        Map<Key, Alert> open = new HashMap<>();
        alertsOf(judged.monitor().name()).alerts().stream()
                .filter(alert -> alert.monitor().equals(judged.monitor().id()))
                .forEach(alert -> open.put(alert.key(), alert));
        for (Verdict verdict : judged.verdicts()) {
            Alert alert = open.remove(verdict.key());
            // A pending alert may fire with any evaluation.
            boolean same = alert == null
                    ? verdict.severity() == null
                    : alert.firing() && alert.severity() == verdict.severity();
            if (!same) {
                return true;
            }
        }
        return !open.isEmpty();
    }

    /** Those that make an alert fire once they are recorded. Of several instants for one key, the last. */
    public List<BreachingKey> opening(List<BreachingKey> breaches) {
        Map<String, Alert> open = new HashMap<>();
        breaches.stream()
                .map(breach -> breach.monitor().name())
                .distinct()
                .forEach(name -> alertsOf(name).alerts().forEach(alert -> open.put(alert.id(), alert)));
        Map<String, BreachingKey> opening = new LinkedHashMap<>();
        for (BreachingKey breach : breaches) {
            String id = Alert.idOf(breach.monitor().id(), breach.verdict().key());
            Alert alert = open.get(id);
            Instant since = alert == null ? breach.at() : alert.since();
            if ((alert == null || !alert.firing())
                    && !since.plus(breach.monitor().lifecycle().pendingFor()).isAfter(breach.at())) {
                opening.put(id, breach);
            }
        }
        return List.copyOf(opening.values());
    }

    /** Whether the latest committed run of any of these monitors was for an earlier instant. */
    public boolean anyLastRanBefore(List<Monitor> monitors, Instant instant) {
        return runsOf(monitors).anyMatch(run -> run.at().isBefore(instant));
    }

    /** The committed runs of those monitors that have run. */
    public Stream<Run> runsOf(List<Monitor> monitors) {
        return monitors.stream().map(this::lastRun).filter(Objects::nonNull);
    }

    /** The committed one. */
    public @Nullable Run lastRun(Monitor monitor) {
        return runs.committed().get(monitor.id());
    }

    /** What the committed alerts of one of Belfry's own faults say. The source is empty for a fault that has none. */
    public Map<Key, Fault.Finding> findings(Fault fault, String source) {
        Map<Key, Fault.Finding> findings = new LinkedHashMap<>();
        alertsOf(fault.monitorName()).alerts().stream()
                .filter(alert -> alert.monitor().source().equals(source))
                .forEach(alert -> findings.put(alert.fullKey(), Fault.Finding.of(alert)));
        return findings;
    }

    /** The committed alerts of all monitors. */
    public Stream<Alert> openAlerts() {
        return alertsByMonitor.committed().values().stream().flatMap(open -> open.alerts().stream());
    }

    /** The names of the monitors with a timer that has run out. */
    public List<String> due(Instant now) {
        return alertsByMonitor.committed().entrySet().stream()
                .filter(monitorAlerts -> monitorAlerts.getValue().hasTimerDue(now))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** What the evaluator needs to know of each monitor's committed past. */
    public Function<MonitorId, Memory> memories(List<Monitor> monitors) {
        Map<MonitorId, List<Alert>> open = new HashMap<>();
        monitors.stream()
                .map(Monitor::name)
                .distinct()
                .flatMap(name -> alertsOf(name).alerts().stream())
                .forEach(alert -> open.computeIfAbsent(alert.monitor(), id -> new ArrayList<>())
                        .add(alert));
        Map<MonitorId, Memory> memories = new HashMap<>();
        for (Monitor monitor : monitors) {
            memories.put(monitor.id(), memory(monitor, open.getOrDefault(monitor.id(), List.of())));
        }
        return id -> memories.getOrDefault(id, Memory.EMPTY);
    }

    /** How late the monitor's rows have lately come, past its {@code lag}. */
    public Duration lateness(Monitor monitor) {
        StoredMemory storedMemory = memories.committed().get(monitor.id());
        return storedMemory == null || storedMemory.late() == null
                ? Duration.ZERO
                : storedMemory.late().lateness();
    }

    /** The committed {@link Memory#accepted}. */
    public @Nullable String accepted(Monitor monitor) {
        StoredMemory storedMemory = memories.committed().get(monitor.id());
        return storedMemory != null && storedMemory.accepted() != null && storedMemory.isForTableOf(monitor)
                ? storedMemory.accepted()
                : null;
    }

    private Memory memory(Monitor monitor, List<Alert> open) {
        Set<Key> held = open.stream()
                .filter(alert -> !alert.acknowledged())
                .map(Alert::key)
                .collect(Collectors.toSet());
        Run run = lastRun(monitor);
        Instant succeededAt = run == null ? null : run.succeededAt();
        StoredMemory storedMemory = memories.committed().get(monitor.id());
        if (storedMemory == null) {
            return new Memory(succeededAt, Map.of(), Set.of(), null, null);
        } else if (storedMemory.isFor(monitor)) {
            return new Memory(
                    succeededAt,
                    storedMemory.keys(),
                    held,
                    storedMemory.accepted(),
                    storedMemory.observed(),
                    storedMemory.late(),
                    storedMemory.badRow(),
                    Map.of());
        }
        Memory memory = afterEdit(monitor, storedMemory, succeededAt, held);
        Map<Key, Instant> doubted = new HashMap<>();
        open.forEach(alert -> doubted.put(alert.key(), storedMemory.keys().getOrDefault(alert.key(), alert.since())));
        return storedMemory.isForTableOf(monitor) ? memory.doubting(doubted) : memory;
    }

    /**
     * After an edit, what was learned of the old rows is dropped. Only a `latest` monitor keeps its keys' times, since
     * they just say where to look for each key's last row.
     */
    private static Memory afterEdit(
            Monitor monitor, StoredMemory before, @Nullable Instant succeededAt, Set<Key> held) {
        Map<Key, Instant> keys = new HashMap<>(monitor.what().latest() ? before.keys() : Map.of());
        keys.keySet().removeIf(key -> !key.names().equals(monitor.which().keyNames()));
        Set<Key> stillHeld = held.stream().filter(keys::containsKey).collect(Collectors.toSet());
        return before.isForTableOf(monitor)
                ? new Memory(succeededAt, keys, stillHeld, before.accepted(), before.observed())
                : new Memory(succeededAt, keys, stillHeld, null, null);
    }
}
