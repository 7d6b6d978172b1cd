package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.state.KeptBack;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One monitor's alerts and incidents, opened for change during a step. */
public final class MonitorAlertsDraft {
    private final Map<MonitorId, Map<Key, Alert>> alerts = new LinkedHashMap<>();
    private final Map<String, Mention> endings = new HashMap<>();
    private final Set<String> news = new HashSet<>();
    private final Set<MonitorId> judged = new HashSet<>();
    private final List<Incident> incidents;
    private final Effects effects;
    private @Nullable Instant wakeAt;

    MonitorAlertsDraft(MonitorAlerts monitorAlerts, Effects effects) {
        monitorAlerts.alerts().forEach(this::put);
        this.incidents = new ArrayList<>(monitorAlerts.incidents());
        this.effects = effects;
    }

    public List<Alert> alerts() {
        List<Alert> all = new ArrayList<>();
        alerts.values().forEach(ofOne -> all.addAll(ofOne.values()));
        return all;
    }

    public Map<String, Alert> alertsById() {
        Map<String, Alert> byId = new HashMap<>();
        alerts.values().forEach(ofOne -> ofOne.values().forEach(alert -> byId.put(alert.id(), alert)));
        return byId;
    }

    public Map<Key, Alert> alertsOf(MonitorId monitor) {
        return alerts.getOrDefault(monitor, Map.of());
    }

    public List<Incident> incidents() {
        return incidents;
    }

    public Optional<Incident> incident(String id) {
        return incidents.stream().filter(incident -> incident.id().equals(id)).findFirst();
    }

    public void put(Alert alert) {
        alerts.computeIfAbsent(alert.monitor(), id -> new LinkedHashMap<>()).put(alert.key(), alert);
    }

    public void remove(Alert alert) {
        alertsOf(alert.monitor()).remove(alert.key());
    }

    public void close(Alert alert, Instant at, String reason) {
        remove(alert);
        endings.put(alert.id(), Mention.ended(alert, reason));
        log(at, alert, alert.firing() ? TimelineEntry.Kind.RESOLVED : TimelineEntry.Kind.DROPPED, reason);
    }

    /** How an alert that closed in this step ended. */
    public Mention endOf(String alertId) {
        return Objects.requireNonNull(endings.get(alertId));
    }

    /** The ids of the alerts that closed in this step. */
    public Set<String> closed() {
        return endings.keySet();
    }

    /** Its parent must have closed in this step. */
    void addKeptBack(KeptBack kept) {
        endOf(kept.parent()).keptBack().add(kept.title());
    }

    public void markJudged(MonitorId monitor) {
        judged.add(monitor);
    }

    /** Whether this step has verdicts of the monitor. */
    public boolean wasJudged(MonitorId monitor) {
        return judged.contains(monitor);
    }

    public void markNews(Alert alert) {
        news.add(alert.id());
    }

    public boolean hasNews(Alert alert) {
        return news.contains(alert.id());
    }

    public void log(Instant at, Alert alert, TimelineEntry.Kind kind, String text) {
        effects.timeline().add(TimelineEntry.of(at, alert, kind, text, null));
    }

    public void wakeBy(@Nullable Instant time) {
        if (time != null && (wakeAt == null || time.isBefore(wakeAt))) {
            wakeAt = time;
        }
    }

    public MonitorAlerts toAlerts() {
        return new MonitorAlerts(alerts(), incidents, wakeAt);
    }
}
