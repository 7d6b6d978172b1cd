package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.step.Mention;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.notifiers.Notification.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Sends what has happened to an open incident since its page: news, an acknowledgement, a reminder, its end. */
final class FollowUp {
    private final StepContext context;
    private final MonitorAlertsDraft draft;
    private final Map<String, Alert> alerts;

    FollowUp(StepContext context, MonitorAlertsDraft draft) {
        this.context = context;
        this.draft = draft;
        this.alerts = draft.alertsById();
    }

    /** The incident afterwards; empty once it has been resolved. */
    Optional<Incident> on(RecipientIncidents recipient, Incident before) {
        Map<String, Incident.Told> members = new LinkedHashMap<>();
        List<Alert> open = new ArrayList<>();
        List<Mention> ended = new ArrayList<>();
        List<Alert> changed = new ArrayList<>();
        before.members().forEach((id, told) -> {
            Alert alert = alerts.get(id);
            Optional<Mention> end =
                    alert == null ? Optional.of(draft.endOf(id)) : endFor(recipient, before, alert, told);
            end.ifPresent(ended::add);
            if (alert != null && end.isEmpty()) {
                boolean live = alert.hold().mute() == null && isLatest(recipient, before, alert);
                open.add(alert);
                members.put(id, live ? catchUp(recipient, alert, told) : told);
                if (live && hasNews(recipient, alert, told)) {
                    changed.add(alert);
                }
            }
        });
        Incident incident = before.with(members);
        if (open.isEmpty()) {
            recipient.send(incident, Event.RESOLVE, ended, false);
            return Optional.empty();
        }
        if (incident.resolvedThere()) {
            // Any trigger would open it again. The members stay as they were told, so that a change pages anew.
            Map<String, Incident.Told> told = new LinkedHashMap<>(before.members());
            told.keySet().retainAll(members.keySet());
            return Optional.of(before.with(told));
        }
        if (!ended.isEmpty() && recipient.isConversation()) {
            recipient.send(incident, Event.UPDATE, ended, false);
        }
        if (!changed.isEmpty()) {
            incident = recipient.tell(
                    incident, Event.UPDATE, changed, changed.stream().allMatch(before::isUpToDateOn));
        }
        return Optional.of(
                open.stream().allMatch(Alert::acknowledged)
                        ? acknowledge(recipient, incident, open)
                        : remind(recipient, incident, open));
    }

    /** Why an alert that is still open is over as far as this incident goes. */
    private Optional<Mention> endFor(RecipientIncidents recipient, Incident incident, Alert alert, Incident.Told told) {
        if (told.severity().exceeds(alert.severity()) && !concerns(recipient, alert)) {
            return Optional.of(Mention.ended(
                    alert,
                    "it has eased to " + alert.severity() + ": "
                            + alert.last().evidence().message()));
        }
        // A value that swings between two limits must not pile up incidents.
        return recipient
                .latestFor(alert)
                .filter(latest ->
                        !latest.id().equals(incident.id()) && !latest.severity().exceeds(incident.severity()))
                .map(latest -> Mention.ended(alert, "a new page takes the place of this one"));
    }

    /** A page that is not for this recipient must not reach them later, when the alert eases back to their level. */
    private Incident.Told catchUp(RecipientIncidents recipient, Alert alert, Incident.Told told) {
        return concerns(recipient, alert)
                ? new Incident.Told(told.page(), alert.severity(), alert.page().changes())
                : Incident.Told.of(alert);
    }

    private boolean hasNews(RecipientIncidents recipient, Alert alert, Incident.Told told) {
        boolean shifted = told.severity() != alert.severity() && recipient.isConversation();
        boolean changed = told.changes() < alert.page().changes();
        return (shifted || changed || draft.hasNews(alert)) && !recipient.wasJustTold(alert);
    }

    private Incident acknowledge(RecipientIncidents recipient, Incident incident, List<Alert> open) {
        return incident.acknowledged()
                ? incident
                : recipient.tell(incident, Event.ACKNOWLEDGE, open, false).withAcknowledgement();
    }

    private Incident remind(RecipientIncidents recipient, Incident before, List<Alert> open) {
        List<Alert> unanswered = open.stream()
                .filter(alert ->
                        alert.wantsAttention() && isLatest(recipient, before, alert) && concerns(recipient, alert))
                .toList();
        Incident incident = before;
        if (incident.acknowledged() && incident.reply() == null && !unanswered.isEmpty()) {
            // The acknowledgement that this recipient was told of has ended elsewhere.
            incident = recipient.tell(incident.pagedAnew(incident.severity()), Event.REMINDER, unanswered, true);
        }
        Duration repeat = unanswered.stream()
                .flatMap(alert -> Stream.ofNullable(context.repeatOf(alert)))
                .min(Comparator.naturalOrder())
                .orElse(null);
        if (repeat == null) {
            return incident;
        }
        if (!context.now().isBefore(incident.toldAt().plus(repeat))) {
            incident = recipient.tell(incident, Event.REMINDER, unanswered, true);
        }
        draft.wakeBy(incident.toldAt().plus(repeat));
        return incident;
    }

    private boolean concerns(RecipientIncidents recipient, Alert alert) {
        Policy policy = context.policy(alert.monitor());
        return policy == null || policy.concerns(recipient.to(), alert.severity());
    }

    private static boolean isLatest(RecipientIncidents recipient, Incident incident, Alert alert) {
        return recipient
                .latestFor(alert)
                .filter(latest -> latest.id().equals(incident.id()))
                .isPresent();
    }
}
