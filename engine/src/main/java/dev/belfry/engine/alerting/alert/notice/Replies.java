package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.alerting.alert.step.Transitions;
import dev.belfry.notifiers.pagerduty.IncidentStatus;
import dev.belfry.notifiers.pagerduty.IncidentStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Takes in what has become of a monitor's incidents in PagerDuty. */
public record Replies(StepContext context, MonitorAlertsDraft draft) {

    /** Returns the alerts that this acknowledged. Hearing the same status again changes nothing. */
    public List<Alert> hear(String incidentId, IncidentStatus status) {
        Incident incident = draft.incident(incidentId).orElse(null);
        if (incident == null || !incident.isNews(status)) {
            return List.of();
        }
        List<Alert> carried = carriedBy(incident);
        draft.incidents().set(draft.incidents().indexOf(incident), incident.replied(status, context.now()));
        if (status.state() == State.TRIGGERED) {
            withdraw(carried, Objects.requireNonNull(incident.reply()));
            return List.of();
        }
        String person = status.person();
        if (status.state() == State.RESOLVED) {
            String text = "resolved in PagerDuty" + (person == null ? "" : " by " + person)
                    + ", but the alert is still open here";
            carried.forEach(alert -> context.log(alert, TimelineEntry.Kind.NOTED, text));
        }
        Instant opened = carried.stream()
                .flatMap(alert -> Stream.ofNullable(alert.page().sentAt()))
                .min(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        // PagerDuty's times are in whole seconds.
        Instant seenUntil = Collections.max(List.of(opened, status.at().plusSeconds(1)));
        List<Alert> acknowledged = new ArrayList<>();
        for (Alert alert : carried) {
            if (!alert.acknowledged() && !wasKnown(alert, incident, seenUntil)) {
                pageAnew(alert);
            } else if (!alert.acknowledged() && person != null) {
                new Transitions(context, draft, alert.monitor(), context.now())
                        .acknowledge(alert, person, " in PagerDuty", null);
                acknowledged.add(alert);
            }
        }
        return acknowledged;
    }

    /** Nothing more is sent to an incident that was resolved there, so what must still be told needs a new one. */
    void pageAgainAfterResolves() {
        if (draft.incidents().stream().noneMatch(Incident::resolvedThere)) {
            return;
        }
        Map<String, Alert> alerts = draft.alertsById();
        for (Incident incident : draft.incidents()) {
            for (String id : incident.resolvedThere() ? incident.members().keySet() : Set.<String>of()) {
                Alert alert = alerts.get(id);
                if (alert != null
                        && incident.carries(alert)
                        && alert.hold().mute() == null
                        && alert.last().clearSince() == null) {
                    pageAgainIfDue(incident, alert);
                }
            }
        }
    }

    private void pageAgainIfDue(Incident incident, Alert alert) {
        Duration repeat = context.repeatOf(alert);
        Instant due = repeat == null ? null : incident.toldAt().plus(repeat);
        if (!incident.isUpToDateOn(alert) || (due != null && !due.isAfter(context.now()))) {
            pageAnew(alert);
        } else {
            draft.wakeBy(due);
        }
    }

    /** A key that joined the incident, or changed, after the person had answered is not covered by their answer. */
    private static boolean wasKnown(Alert alert, Incident incident, Instant seenUntil) {
        Instant sentAt = alert.page().sentAt();
        boolean joinedLater = incident.shared() && sentAt != null && sentAt.isAfter(seenUntil);
        boolean changedLater = alert.page().changes() > 0 && incident.toldAt().isAfter(seenUntil);
        return incident.isUpToDateOn(alert) && !joinedLater && !changedLater;
    }

    /** PagerDuty rings again by itself, and whoever it reaches has the whole time before an escalation. */
    private void withdraw(List<Alert> carried, IncidentStatus acknowledgement) {
        for (Alert alert : carried) {
            if (Objects.equals(alert.page().acknowledgedBy(), acknowledgement.person())) {
                draft.put(alert.with(alert.page().unacknowledged()));
                context.log(
                        alert,
                        TimelineEntry.Kind.NOTED,
                        "the acknowledgement of " + acknowledgement.person() + " has ended in PagerDuty");
            }
        }
    }

    private void pageAnew(Alert alert) {
        draft.put(alert.with(alert.page().next(context.now(), true)));
    }

    private List<Alert> carriedBy(Incident incident) {
        return draft.alerts().stream().filter(incident::carries).toList();
    }
}
