package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.state.TransactionalMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Open alerts as they are stored. A monitor may have 100,000, which are too many for one document. An alert stays in
 * its slice, so that a change rewrites only that one. The first slice has the monitor's name, and the next is NAME#1.
 */
record AlertSlices(
        TransactionalMap<String, MonitorAlerts> alertsByMonitor, TransactionalMap<String, MonitorAlerts> slices) {
    private static final int SIZE = 100;

    /** Carries each monitor's changed alerts over to its slices. */
    void cut() {
        alertsByMonitor.draft().forEach((name, changed) -> cut(name, changed.orElse(MonitorAlerts.EMPTY)));
    }

    private void cut(String name, MonitorAlerts next) {
        List<MonitorAlerts> before = slicesOf(name);
        int needed = (Math.max(next.alerts().size(), next.incidents().size()) + SIZE - 1) / SIZE;
        // Once most of the room is empty, everything is packed afresh.
        List<MonitorAlerts> kept = before.size() > 2 * needed ? List.of() : before;
        List<List<Alert>> alerts = place(
                next.alerts(),
                Alert::id,
                kept.stream().map(MonitorAlerts::alerts).toList());
        List<List<Incident>> incidents = place(
                next.incidents(),
                Incident::id,
                kept.stream().map(MonitorAlerts::incidents).toList());
        int count = Math.max(alerts.size(), incidents.size());
        for (int number = 0; number < count; number++) {
            slices.put(
                    idOf(name, number),
                    new MonitorAlerts(
                            part(alerts, number), part(incidents, number), number == 0 ? next.wakeAt() : null));
        }
        for (int number = count; number < before.size(); number++) {
            slices.remove(idOf(name, number));
        }
    }

    /** Leaves each item in the slice that it was in, and adds the new ones at the end. */
    private static <T> List<List<T>> place(List<T> items, Function<T, String> idOf, List<List<T>> before) {
        Map<String, T> unplaced = new LinkedHashMap<>();
        items.forEach(item -> unplaced.put(idOf.apply(item), item));
        List<List<T>> parts = new ArrayList<>();
        for (List<T> old : before) {
            List<T> part = new ArrayList<>(old.size());
            old.forEach(item ->
                    Optional.ofNullable(unplaced.remove(idOf.apply(item))).ifPresent(part::add));
            parts.add(part);
        }
        while (!parts.isEmpty() && parts.get(parts.size() - 1).isEmpty()) {
            parts.remove(parts.size() - 1);
        }
        for (T item : unplaced.values()) {
            if (parts.isEmpty() || parts.get(parts.size() - 1).size() == SIZE) {
                parts.add(new ArrayList<>());
            }
            parts.get(parts.size() - 1).add(item);
        }
        return parts;
    }

    /** Carries the changed slices over to their monitors' alerts. */
    void join() {
        slices.draft().keySet().stream()
                .map(id -> id.split("#", 2)[0])
                .collect(Collectors.toSet())
                .forEach(this::join);
    }

    private void join(String name) {
        List<MonitorAlerts> all = slicesOf(name);
        if (all.isEmpty()) {
            alertsByMonitor.remove(name);
            return;
        }
        alertsByMonitor.put(
                name,
                new MonitorAlerts(
                        all.stream().flatMap(slice -> slice.alerts().stream()).toList(),
                        all.stream()
                                .flatMap(slice -> slice.incidents().stream())
                                .toList(),
                        all.get(0).wakeAt()));
    }

    private List<MonitorAlerts> slicesOf(String name) {
        List<MonitorAlerts> all = new ArrayList<>();
        for (MonitorAlerts slice = slices.get(name); slice != null; slice = slices.get(idOf(name, all.size()))) {
            all.add(slice);
        }
        return all;
    }

    private static String idOf(String name, int number) {
        return number == 0 ? name : name + "#" + number;
    }

    private static <T> List<T> part(List<List<T>> parts, int number) {
        return number < parts.size() ? parts.get(number) : List.of();
    }
}
