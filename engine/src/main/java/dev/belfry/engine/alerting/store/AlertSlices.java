package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.TransactionalMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Open alerts as they are stored. A monitor may have 100,000 open alerts, which are too many for one document, and an
 * acknowledgement should rewrite only a few of them. The first slice has the monitor's name, and the next is NAME#1.
 */
record AlertSlices(
        TransactionalMap<String, MonitorAlerts> alertsByMonitor, TransactionalMap<String, MonitorAlerts> slices) {
    private static final int SIZE = 100;

    /** Carries each monitor's changed alerts over to its slices. */
    void cut() {
        alertsByMonitor.draft().forEach((name, changed) -> {
            MonitorAlerts monitorAlerts = changed.orElse(MonitorAlerts.EMPTY);
            int longest = Math.max(
                    monitorAlerts.alerts().size(), monitorAlerts.incidents().size());
            int number = 0;
            for (; number * SIZE < longest; number++) {
                slices.put(
                        idOf(name, number),
                        new MonitorAlerts(
                                part(monitorAlerts.alerts(), number),
                                part(monitorAlerts.incidents(), number),
                                number == 0 ? monitorAlerts.wakeAt() : null));
            }
            for (; slices.get(idOf(name, number)) != null; number++) {
                slices.remove(idOf(name, number));
            }
        });
    }

    /** Carries the changed slices over to their monitors' alerts. */
    void join() {
        slices.draft().keySet().stream()
                .map(id -> id.split("#", 2)[0])
                .collect(Collectors.toSet())
                .forEach(this::join);
    }

    private void join(String name) {
        MonitorAlerts first = slices.get(name);
        if (first == null) {
            alertsByMonitor.remove(name);
            return;
        }
        List<Alert> alerts = new ArrayList<>();
        List<Incident> incidents = new ArrayList<>();
        for (int number = 0; slices.get(idOf(name, number)) != null; number++) {
            MonitorAlerts slice = Objects.requireNonNull(slices.get(idOf(name, number)));
            alerts.addAll(slice.alerts());
            incidents.addAll(slice.incidents());
        }
        alertsByMonitor.put(name, new MonitorAlerts(alerts, incidents, first.wakeAt()));
    }

    private static String idOf(String name, int number) {
        return number == 0 ? name : name + "#" + number;
    }

    private static <T> List<T> part(List<T> all, int number) {
        return List.copyOf(all.subList(Math.min(all.size(), number * SIZE), Math.min(all.size(), (number + 1) * SIZE)));
    }
}
