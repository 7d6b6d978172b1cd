package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Severity;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts alerts that a recipient has not heard of into incidents, as the monitor's {@code group} says. */
record Paging(StepContext context, MonitorAlertsDraft draft, RecipientIncidents recipient) {
    /** Past this many open incidents of one monitor, new keys share one. */
    private static final int MOST_SEPARATE_INCIDENTS = 20;

    /** When more tables than this break in one evaluation, a migration or an outage is behind it. */
    private static final int MOST_SEPARATE_TABLES = 6;

    void page(List<Alert> unheard) {
        List<Alert> fresh = recipient.isConversation() ? pageInTheirThreads(unheard) : unheard;
        if (fresh.isEmpty()) {
            return;
        }
        Policy policy = context.policy(fresh.get(0).monitor());
        Lifecycle.Group group =
                policy == null ? Lifecycle.Group.AUTO : policy.lifecycle().group();
        boolean auto = group == Lifecycle.Group.AUTO;
        boolean crowded = recipient.incidents().size() + fresh.size() > MOST_SEPARATE_INCIDENTS || isOneEvent(fresh);
        if (auto && recipient.isConversation()) {
            open(fresh, false);
        } else if (group == Lifecycle.Group.ALL || (auto && crowded)) {
            share(fresh);
        } else {
            fresh.forEach(alert -> open(List.of(alert), false));
        }
    }

    private boolean isOneEvent(List<Alert> fresh) {
        Monitor monitor = context.monitor(fresh.get(0).monitor());
        return fresh.size() > MOST_SEPARATE_TABLES
                && monitor != null
                && monitor.what().readsCatalog();
    }

    /** In a conversation an alert keeps its thread. Returns those that have none. */
    private List<Alert> pageInTheirThreads(List<Alert> unheard) {
        Map<String, List<Alert>> byThread = unheard.stream()
                .collect(Collectors.groupingBy(alert -> recipient
                        .latestFor(alert)
                        .filter(incident -> !recipient.hasMovedSince(incident))
                        .map(Incident::id)
                        .orElse("")));
        for (Incident incident : recipient.incidents()) {
            List<Alert> risen = byThread.get(incident.id());
            if (risen != null) {
                Severity severity = Collections.max(List.of(incident.severity(), worst(risen)));
                recipient.keep(
                        recipient.tell(incident.joinedBy(risen).pagedAnew(severity), Event.TRIGGER, risen, false));
            }
        }
        return byThread.getOrDefault("", List.of());
    }

    /**
     * Joining an incident rings no pager. So alerts join one only for their first page, and only if it is at least as
     * severe and still unanswered.
     */
    private void share(List<Alert> fresh) {
        Severity severity = worst(fresh);
        boolean firstPages =
                fresh.stream().allMatch(alert -> recipient.latestFor(alert).isEmpty());
        recipient.incidents().stream()
                .filter(incident -> firstPages && incident.shared() && !incident.acknowledged())
                .filter(incident -> !severity.exceeds(incident.severity()) && isRinging(incident))
                .findFirst()
                .ifPresentOrElse(
                        incident ->
                                recipient.keep(recipient.tell(incident.joinedBy(fresh), Event.UPDATE, fresh, false)),
                        () -> open(fresh, true));
    }

    /** Whether it reaches the destination's present audience, and still asks for their attention. */
    private boolean isRinging(Incident incident) {
        return !recipient.hasMovedSince(incident)
                && draft.alerts().stream()
                        .filter(alert -> alert.wantsAttention() && incident.carries(alert))
                        .findFirst()
                        .filter(alert -> context.deliveries().fateOf(incident, alert) != Deliveries.Fate.REJECTED)
                        .isPresent();
    }

    private void open(List<Alert> members, boolean shared) {
        Alert first = members.get(0);
        String id = recipient.newIncidentId(first);
        Instant since = members.stream()
                .map(Alert::since)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        var empty = new Incident(
                id,
                recipient.to(),
                worst(members),
                shared,
                Map.of(),
                since,
                context.now(),
                false,
                recipient.audience(),
                null);
        recipient.keep(recipient.tell(empty.joinedBy(members), Event.TRIGGER, members, false));
    }

    private static Severity worst(List<Alert> alerts) {
        return alerts.stream()
                .map(Alert::severity)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
