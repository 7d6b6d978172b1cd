package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fold;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.step.Confirmation;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Recipient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Works out what each recipient has yet to be told of a monitor's alerts, and queues it. */
public final class NotificationPlanner {
    private final StepContext context;
    private final Confirmation confirmation;
    private final LineageText lineageText;
    private final MonitorAlertsDraft draft;
    private final Map<Recipient, RecipientIncidents> byRecipient = new LinkedHashMap<>();
    private final Map<RecipientIncidents, List<Alert>> unheard = new LinkedHashMap<>();

    public NotificationPlanner(
            StepContext context, Confirmation confirmation, LineageText lineageText, MonitorAlertsDraft draft) {
        this.lineageText = lineageText;
        this.context = context;
        this.confirmation = confirmation;
        this.draft = draft;
        for (Incident incident : draft.incidents()) {
            RecipientIncidents recipient = incidentsOf(incident.to());
            recipient.keep(
                    incident.audience() == null ? incident.addressedTo(incident.to(), recipient.audience()) : incident);
        }
    }

    /** Triggers go first, so that an alert which moves to another incident is never without one. */
    public void announce() {
        if (!byRecipient.isEmpty()) {
            draft.alerts().forEach(this::followRenamedDestinations);
        }
        new Replies(context, draft).pageAgainAfterResolves();
        draft.alerts().stream().filter(Alert::wantsAttention).forEach(this::findWhoHasNotHeard);
        draft.alerts().stream().filter(alert -> alert.foldedInto() != null).forEach(this::findWhoHasNotHeardOfFold);
        // A conversation gets one message for all the keys of an evaluation, and so waits for the rest of a flood.
        unheard.entrySet()
                .removeIf(entry -> entry.getKey().isConversation()
                        && context.keysToFollow()
                                .containsKey(entry.getValue().get(0).monitor().name()));
        unheard.forEach((recipient, alerts) -> new Paging(context, draft, recipient).page(alerts));
        var followUp = new FollowUp(context, draft);
        draft.incidents().clear();
        for (RecipientIncidents recipient : byRecipient.values()) {
            for (Incident incident : recipient.incidents()) {
                followUp.on(recipient, incident).ifPresent(draft.incidents()::add);
            }
        }
    }

    private void followRenamedDestinations(Alert alert) {
        Policy policy = context.policy(alert.monitor());
        List<RecipientIncidents> dropped = policy == null
                ? List.of()
                : byRecipient.values().stream()
                        .filter(recipient -> recipient.latestFor(alert).isPresent()
                                && policy.everyone().noneMatch(recipient.to()::equals))
                        .toList();
        for (RecipientIncidents former : dropped) {
            Objects.requireNonNull(policy)
                    .everyone()
                    .map(this::incidentsOf)
                    .filter(recipient -> recipient.latestFor(alert).isEmpty()
                            && context.reachSamePeople(former.to(), recipient.to()))
                    .findFirst()
                    .ifPresent(recipient -> recipient.takeOver(former, alert));
        }
    }

    private void findWhoHasNotHeard(Alert before) {
        Policy policy = context.policy(before.monitor());
        if (policy == null ? before.last().clearSince() != null : policy.isRecovering(before)) {
            return;
        }
        Alert alert = policy == null
                ? before
                : before.with(before.page().sent(context.now(), policy.escalationAt(before.severity())));
        draft.put(alert);
        Set<Recipient> audience = new LinkedHashSet<>(context.recipientsOf(alert));
        audience.addAll(escalatedTo(alert));

        for (Recipient to : audience) {
            RecipientIncidents recipient = incidentsOf(to);

            if (!recipient.hasHeard(alert) || recipient.owesNewSettingsAPage(alert)) {
                unheard.computeIfAbsent(recipient, unused -> new ArrayList<>()).add(alert);
            }
        }
    }

    /** Chat and email still hear of a folded alert, once, unless they hear of it from its root. */
    private void findWhoHasNotHeardOfFold(Alert alert) {
        Fold fold = alert.hold().fold();
        if (fold != null && fold.stage() == Fold.Stage.NAMED && alert.last().isCurrent()) {
            for (Recipient to : context.recipientsOf(alert)) {
                RecipientIncidents recipient = incidentsOf(to);
                if (recipient.isConversation() && !recipient.hasHeard(alert) && !lineageText.hearsOfRoot(to, fold)) {
                    unheard.computeIfAbsent(recipient, unused -> new ArrayList<>())
                            .add(alert);
                }
            }
        }
    }

    /** Those to escalate to. There are none until the time to answer is up and the breach has been seen again. */
    private List<Recipient> escalatedTo(Alert alert) {
        Lifecycle.Escalation escalation = alert.page().escalation();
        Instant due = alert.page().escalatesAt();
        if (escalation == null || due == null) {
            return List.of();
        }
        Instant notBefore = context.now().isBefore(due) ? due : confirmation.await(alert, due);
        draft.wakeBy(notBefore);
        return notBefore == null ? escalation.who() : List.of();
    }

    private RecipientIncidents incidentsOf(Recipient to) {
        return byRecipient.computeIfAbsent(to, unused -> new RecipientIncidents(context, lineageText, to));
    }
}
