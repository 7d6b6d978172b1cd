package dev.belfry.engine.alerting.alert.machine;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.notice.MessageText;
import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.engine.alerting.alert.state.TransactionalMap;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Carries alerts and memory across the edits that change only what things are called: the name of a monitor or of its
 * source, and the order of {@code by}. Otherwise its alerts would be resolved although they are still true.
 */
record Renames(StepContext context, OpenDrafts drafts) {
    private record Likeness(StoredMemory.Subject subject, Key instance) {}

    void follow() {
        Map<Likeness, List<MonitorId>> gone = new HashMap<>();
        context.alertState().memories().all().forEach((id, memory) -> {
            Monitor monitor = context.monitor(id);
            if (monitor == null) {
                gone.computeIfAbsent(new Likeness(memory.subject(), id.instance()), unused -> new ArrayList<>())
                        .add(id);
            } else if (monitor.which().by().size() > 1) {
                reorder(monitor, memory);
            }
        });
        if (gone.isEmpty()) {
            return;
        }
        Map<MonitorId, MonitorId> renamed = new LinkedHashMap<>();
        List<Monitor> fresh = context.monitorIndex().all().stream()
                .filter(monitor -> context.run(monitor.id()) == null)
                .toList();
        Lists.grouped(
                        fresh,
                        monitor -> new Likeness(
                                StoredMemory.Subject.of(monitor), monitor.id().instance()))
                .forEach((likeness, alike) -> pair(gone.getOrDefault(likeness, List.of()), alike, renamed));
        renamed.forEach((from, to) -> {
            move(context.alertState().runs(), from, to);
            move(context.alertState().memories(), from, to);
        });
        Lists.grouped(
                        renamed.entrySet(),
                        pair -> List.of(pair.getKey().name(), pair.getValue().name()))
                .forEach((names, pairs) -> moveAlerts(names.get(0), names.get(1), pairs));
        followWithSilences(renamed);
    }

    /**
     * A monitor is taken for the same one only on the same source, unless its old source has been removed and just one
     * monitor of that name has appeared.
     */
    private void pair(List<MonitorId> gone, List<Monitor> fresh, Map<MonitorId, MonitorId> renamed) {
        List<MonitorId> heirs = fresh.stream().map(Monitor::id).collect(Collectors.toCollection(ArrayList::new));
        List<MonitorId> sourceless = new ArrayList<>();
        for (MonitorId old : gone) {
            Optional<MonitorId> heir = heirs.stream()
                    .filter(id -> id.source().equals(old.source()))
                    .findFirst();
            if (heir.isPresent()) {
                heirs.remove(heir.get());
                renamed.put(old, heir.get());
            } else if (!context.config().sources().containsKey(old.source())) {
                sourceless.add(old);
            }
        }
        Map<String, List<MonitorId>> heirsByName = Lists.grouped(heirs, MonitorId::name);
        Lists.grouped(sourceless, MonitorId::name).forEach((name, old) -> {
            List<MonitorId> named = heirsByName.getOrDefault(name, List.of());
            if (old.size() == 1 && named.size() == 1) {
                renamed.put(old.get(0), named.get(0));
            }
        });
    }

    private void reorder(Monitor monitor, StoredMemory memory) {
        StoredMemory reordered = memory.inOrderOf(monitor);
        if (!reordered.rows().equals(memory.rows())) {
            context.alertState().memories().put(monitor.id(), reordered);
            List<String> order = monitor.which().keyNames();
            Map<Alert, Alert> moved = new LinkedHashMap<>();
            drafts.of(monitor.name())
                    .alertsOf(monitor.id())
                    .values()
                    .forEach(alert ->
                            moved.put(alert, alert.of(monitor.id(), alert.key().inOrder(order))));
            move(monitor.name(), monitor.name(), moved);
        }
    }

    private void moveAlerts(String from, String to, List<Map.Entry<MonitorId, MonitorId>> pairs) {
        Map<Alert, Alert> moved = new LinkedHashMap<>();
        for (Map.Entry<MonitorId, MonitorId> pair : pairs) {
            drafts.of(from)
                    .alertsOf(pair.getKey())
                    .values()
                    .forEach(alert -> moved.put(alert, alert.of(pair.getValue(), alert.key())));
        }
        move(from, to, moved);
    }

    /** Replaces alerts with others, which go on in the same incidents. */
    void move(String from, String to, Map<Alert, Alert> moved) {
        MonitorAlertsDraft source = drafts.of(from);
        MonitorAlertsDraft target = drafts.of(to);
        Map<String, String> ids = new HashMap<>();
        moved.forEach((old, next) -> {
            source.remove(old);
            target.put(next);
            ids.put(old.id(), next.id());
            move(context.alertState().attempts(), old.id(), next.id());
            context.log(old, TimelineEntry.Kind.RENAMED, "it goes on as " + MessageText.title(next));
            String text = "it goes on from " + MessageText.title(old);
            context.effects()
                    .timeline()
                    .add(TimelineEntry.of(context.now(), next, TimelineEntry.Kind.RENAMED, text, old.id()));
        });
        List<Incident> carried = source.incidents().stream()
                .filter(incident -> incident.members().keySet().stream().anyMatch(ids::containsKey))
                .toList();
        source.incidents().removeAll(Set.copyOf(carried));
        for (Incident incident : carried) {
            Map<String, Incident.Told> members = new LinkedHashMap<>();
            incident.members().forEach((id, told) -> {
                if (ids.containsKey(id) || from.equals(to)) {
                    members.put(ids.getOrDefault(id, id), told);
                }
            });
            target.incidents().add(incident.with(members));
        }
    }

    /** A silence that gives a name which is now gone follows the monitor, or the source, to its new one. */
    private void followWithSilences(Map<MonitorId, MonitorId> renamed) {
        Map<String, String> names = new HashMap<>();
        Map<String, String> sources = new HashMap<>();
        renamed.forEach((from, to) -> {
            if (context.monitorIndex().named(from.name()).isEmpty()) {
                names.put(from.name(), to.name());
            }
            sources.put(from.source(), to.source());
        });
        TransactionalMap<String, Silence> silences = context.alertState().silences();
        silences.all().forEach((id, silence) -> {
            Selector old = silence.selector();
            var selector = new Selector(
                    names.getOrDefault(old.monitor(), old.monitor()),
                    old.source() == null ? null : sources.getOrDefault(old.source(), old.source()),
                    old.key(),
                    old.labels(),
                    old.teams());
            silences.put(
                    id, new Silence(id, selector, silence.author(), silence.reason(), silence.from(), silence.until()));
        });
    }

    private static <K, V> void move(TransactionalMap<K, V> map, K from, K to) {
        V value = map.get(from);
        if (value != null) {
            map.remove(from);
            map.put(to, value);
        }
    }
}
