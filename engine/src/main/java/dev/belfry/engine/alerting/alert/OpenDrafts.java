package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The monitors whose alerts one step is changing. */
final class OpenDrafts {
    private final StepContext context;
    private final Effects effects;
    private final Map<String, MonitorAlertsDraft> drafts = new LinkedHashMap<>();
    private final Set<String> evaluated = new HashSet<>();

    OpenDrafts(StepContext context, Effects effects) {
        this.context = context;
        this.effects = effects;
    }

    /** Those that depend on it may have been waiting for its result. */
    void markEvaluated(String name) {
        evaluated.add(name);
    }

    /** Every breach is in before any is announced, so that a parent and its child cannot race. */
    void settle() {
        Stream.concat(evaluated.stream(), drafts.keySet().stream())
                .flatMap(name -> context.monitorIndex().dependentsOf(name).stream())
                .toList()
                .forEach(name -> {
                    if (isOpen(name)) {
                        of(name);
                    }
                });
        evaluated.clear();
        if (drafts.isEmpty()) {
            return;
        }
        var suppression = new Suppression(context, new Dependencies(context, this::alertsOf));
        drafts.values().forEach(suppression::review);
        drafts.forEach((name, draft) -> {
            new NotificationPlanner(context, draft).announce();
            MonitorAlerts monitorAlerts = draft.toAlerts();
            if (monitorAlerts.alerts().isEmpty()) {
                context.alertState().alertsByMonitor().remove(name);
            } else {
                context.alertState().alertsByMonitor().put(name, monitorAlerts);
            }
        });
        drafts.clear();
    }

    Breaches breaches(MonitorId id, Lifecycle lifecycle, Instant at) {
        return new Breaches(of(id.name()), id, lifecycle, at);
    }

    MonitorAlertsDraft of(String name) {
        return drafts.computeIfAbsent(name, unused -> new MonitorAlertsDraft(monitorAlerts(name), effects));
    }

    MonitorAlerts monitorAlerts(String name) {
        return Objects.requireNonNullElse(context.alertState().alertsByMonitor().get(name), MonitorAlerts.EMPTY);
    }

    private List<Alert> alertsOf(String name) {
        MonitorAlertsDraft draft = drafts.get(name);
        return draft == null ? monitorAlerts(name).alerts() : draft.alerts();
    }

    boolean isOpen(String name) {
        return drafts.containsKey(name)
                || context.alertState().alertsByMonitor().get(name) != null;
    }
}
