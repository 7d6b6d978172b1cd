package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.outbox.PageFates;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Wording;
import dev.belfry.rules.text.Globs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Some of the open alerts, as they were at one moment.
 *
 * @param all by monitor, and then in the order in which they opened
 */
public record OpenAlerts(List<OpenAlert> all, Store store) {
    /** Ties keep their order, so an outage's many alerts are as good as sorted already. */
    private static final Comparator<OpenAlert> MOST_PRESSING_FIRST = (one, other) -> {
        if (one.state() != other.state()) {
            return one.state().compareTo(other.state());
        }
        int bySeverity = other.alert().severity().compareTo(one.alert().severity());
        return bySeverity != 0
                ? bySeverity
                : other.alert().since().compareTo(one.alert().since());
    };

    static OpenAlerts of(Visibility visibility, Store store, String glob) {
        AlertState alertState = store.state().alertState();
        MonitorIndex monitorIndex = visibility.monitors();
        List<OpenAlert> all = new ArrayList<>();
        for (MonitorAlerts monitorAlerts : alertsByMonitor(visibility, alertState, glob)) {
            for (Alert alert : monitorAlerts.alerts()) {
                if (!visibility.sees(alert)) {
                    continue;
                }
                Monitor monitor = monitorIndex.get(alert.monitor());
                all.add(new OpenAlert(
                        alert,
                        AlertView.State.of(alert),
                        monitor == null ? Wording.NONE : monitor.wording(),
                        monitorIndex.teamOf(alert.monitor().name(), monitor == null ? alert.fullKey() : Key.EMPTY),
                        monitorAlerts));
            }
        }
        return new OpenAlerts(all, store);
    }

    public OpenAlerts where(Predicate<OpenAlert> test) {
        return new OpenAlerts(all.stream().filter(test).toList(), store);
    }

    public OpenAlerts withId(String id) {
        return where(open -> open.alert().id().equals(id));
    }

    public Set<String> ids() {
        return all.stream().map(open -> open.alert().id()).collect(Collectors.toSet());
    }

    public int size() {
        return all.size();
    }

    /** The most pressing first. */
    public List<AlertView> views() {
        return views(0, size());
    }

    public List<AlertView> views(int skip, int most) {
        List<OpenAlert> shown =
                all.stream().sorted(MOST_PRESSING_FIRST).skip(skip).limit(most).toList();
        Map<String, Map<String, List<Incident>>> byMonitor = new HashMap<>();
        Function<OpenAlert, List<Incident>> incidentsOf = open -> byMonitor
                .computeIfAbsent(
                        open.alert().monitor().name(),
                        name -> open.monitorAlerts().incidentsByAlert())
                .getOrDefault(open.alert().id(), List.of());
        var fates = new PageFates(store.database());
        fates.load(shown.stream().map(incidentsOf).flatMap(List::stream).toList());
        return shown.stream()
                .map(open -> view(open, incidentsOf.apply(open), fates))
                .toList();
    }

    private AlertView view(OpenAlert open, List<Incident> incidents, PageFates fates) {
        // Of a recipient's incidents, the last has the latest page.
        Map<Recipient, Boolean> reached = new LinkedHashMap<>();
        incidents.forEach(incident ->
                reached.put(incident.to(), fates.of(incident, open.alert()).orElse(null) == Deliveries.Fate.DELIVERED));
        List<Recipient> told = new ArrayList<>();
        List<Recipient> undelivered = new ArrayList<>();
        reached.forEach((recipient, delivered) -> (delivered ? told : undelivered).add(recipient));
        return AlertView.of(open, store.state().alertState().committedSeenAt(open.alert()), told, undelivered);
    }

    private static List<MonitorAlerts> alertsByMonitor(Visibility visibility, AlertState alertState, String glob) {
        return alertState.alertsByMonitor().committed().entrySet().stream()
                .filter(monitorAlerts ->
                        Globs.matches(glob, monitorAlerts.getKey()) && visibility.seesName(monitorAlerts.getKey()))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }
}
