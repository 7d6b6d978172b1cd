package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Recipient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Brings what each recipient has been told into line with a monitor's alerts. */
final class NotificationPlanner {
    private final StepContext context;
    private final MonitorAlertsDraft draft;
    private final Map<Recipient, RecipientIncidents> lines = new LinkedHashMap<>();

    NotificationPlanner(StepContext context, MonitorAlertsDraft draft) {
        this.context = context;
        this.draft = draft;
        draft.incidents().forEach(incident -> lineTo(incident.to()).keep(incident));
    }

    /** Triggers go first, so that an alert which moves to another incident is never without one. */
    void announce() {
        unheard().forEach((line, alerts) -> new Paging(context, line).page(alerts));
        var followUp = new FollowUp(context, draft);
        draft.incidents().clear();
        for (RecipientIncidents line : lines.values()) {
            for (Incident incident : line.incidents()) {
                followUp.on(line, incident).ifPresent(draft.incidents()::add);
            }
        }
    }

    /** For each recipient, the alerts that they should have been paged for and have not. */
    private Map<RecipientIncidents, List<Alert>> unheard() {
        Map<RecipientIncidents, List<Alert>> unheard = new LinkedHashMap<>();
        for (Alert candidate : draft.alerts()) {
            Policy policy = context.policy(candidate.monitor());
            if (policy == null || !candidate.wantsAttention()) {
                continue;
            }
            Alert alert = startEscalationTimer(candidate, policy);
            for (Recipient to : policy.audience(alert, context.now())) {
                RecipientIncidents line = lineTo(to);
                if (!line.hasHeard(alert)) {
                    unheard.computeIfAbsent(line, unused -> new ArrayList<>()).add(alert);
                }
            }
        }
        return unheard;
    }

    private Alert startEscalationTimer(Alert before, Policy policy) {
        Alert.Page page = before.page();
        Alert alert = page.sentAt() != null
                ? before
                : before.with(new Alert.Page(page.number(), page.raisedAt(), context.now(), null));
        draft.put(alert);
        Instant escalatesAt = policy.escalatesAt(alert);
        if (escalatesAt != null && escalatesAt.isAfter(context.now())) {
            draft.wakeBy(escalatesAt);
        }
        return alert;
    }

    private RecipientIncidents lineTo(Recipient to) {
        return lines.computeIfAbsent(to, unused -> new RecipientIncidents(context, draft.effects(), to));
    }
}
