package dev.belfry.engine.alerting.alert;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is open under one monitor's name, across its sources and instances.
 *
 * @param wakeAt when a timer of it next runs out
 */
public record MonitorAlerts(
        List<Alert> alerts,
        List<Incident> incidents,
        @Nullable Instant wakeAt) {
    public static final MonitorAlerts EMPTY = new MonitorAlerts(List.of(), List.of(), null);

    public boolean hasTimerDue(Instant now) {
        return wakeAt != null && !wakeAt.isAfter(now);
    }

    /** By alert id. */
    public Map<String, List<Incident>> incidentsByAlert() {
        Map<String, List<Incident>> byAlert = new HashMap<>();
        for (Incident incident : incidents) {
            for (String alert : incident.members().keySet()) {
                byAlert.computeIfAbsent(alert, unused -> new ArrayList<>(2)).add(incident);
            }
        }
        return byAlert;
    }
}
