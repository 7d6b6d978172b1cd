package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Fold;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Recipient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a root's notifications tell enough people of an alert that is folded into it. Made for one step. */
final class Roots {
    /**
     * @param arrived whether the notifications that name the alert have been delivered
     * @param until when to look again
     */
    record Naming(boolean arrived, @Nullable Instant until) {}

    private final StepContext context;
    private final Parents parents;
    private final Function<String, MonitorAlerts> alertsOf;
    private final Map<String, Map<String, List<Incident>>> incidents = new HashMap<>();

    Roots(StepContext context, Parents parents, Function<String, MonitorAlerts> alertsOf) {
        this.context = context;
        this.parents = parents;
        this.alertsOf = alertsOf;
    }

    /** The incidents that have this alert's latest page. */
    List<Incident> incidentsOf(Alert alert) {
        return incidents
                .computeIfAbsent(
                        alert.monitor().name(), name -> alertsOf.apply(name).incidentsByAlert())
                .getOrDefault(alert.id(), List.of())
                .stream()
                .filter(incident -> incident.carries(alert))
                .toList();
    }

    /** Whether the root, once it pages, will do so as loudly as the other would. */
    boolean wouldCover(Alert root, Alert child, Policy policy) {
        return policy.who().at(child.severity()).stream()
                .allMatch(wanted -> context.recipientsOf(root).stream().anyMatch(told -> covers(told, wanted)));
    }

    /** Empty unless each of the child's recipients has a stand-in who was told of it, or is about to be. */
    Optional<Naming> naming(Alert root, Alert child, Policy policy, Fold fold, boolean isNew) {
        List<Instant> times = new ArrayList<>();
        if (fold.stage() == Fold.Stage.NAMED) {
            // Its own recipients may have changed since.
            if (!wouldCover(root, child, policy)
                    && !hasReached(root, policy.who().at(child.severity()))) {
                return Optional.empty();
            }
        } else {
            for (Recipient wanted : policy.who().at(child.severity())) {
                Optional<Naming> best =
                        namings(root, wanted, isNew ? null : fold.since()).max(Comparator.comparing(Naming::arrived));
                if (best.isEmpty()) {
                    return Optional.empty();
                }
                Optional.ofNullable(best.get().until()).ifPresent(times::add);
            }
        }
        boolean arrived = times.isEmpty();
        Lifecycle.Escalation escalation = policy.escalationAt(child.severity());
        if (escalation != null && !root.acknowledged() && !hasReached(root, escalation.who())) {
            // The root's own escalation may wait this long for a verdict.
            Instant due = fold.since().plus(escalation.after()).plus(StepContext.PATIENCE);
            if (!context.now().isBefore(due)) {
                return Optional.empty();
            }
            times.add(due);
        }
        return Optional.of(new Naming(
                arrived, times.stream().min(Comparator.naturalOrder()).orElse(null)));
    }

    /** @param foldedAt null if the notification that names the alert is yet to be queued */
    private Stream<Naming> namings(Alert root, Recipient wanted, @Nullable Instant foldedAt) {
        List<Incident> open = incidentsOf(root);
        Stream<Optional<Naming>> aboutToPage = context.recipientsOf(root).stream()
                .filter(told -> root.wantsAttention() && covers(told, wanted))
                .filter(told ->
                        open.stream().noneMatch(incident -> incident.to().equals(told)))
                .map(told -> byFate(context.deliveries().fateOfNewPage(), context.now()));
        return Stream.concat(
                        aboutToPage,
                        open.stream()
                                .filter(incident -> covers(incident.to(), wanted) && !incident.resolvedThere())
                                .map(incident -> naming(incident, foldedAt)))
                .flatMap(Optional::stream);
    }

    private Optional<Naming> naming(Incident incident, @Nullable Instant foldedAt) {
        Deliveries.Progress progress = context.deliveries().progressOf(incident);
        if (foldedAt != null && !progress.deliveredUpTo().isBefore(foldedAt)) {
            return Optional.of(new Naming(true, null));
        } else if (progress.rest() != Deliveries.Fate.DELIVERED) {
            return byFate(progress.rest(), progress.restSince());
        }
        return foldedAt == null ? byFate(context.deliveries().fateOfNewPage(), context.now()) : Optional.empty();
    }

    private Optional<Naming> byFate(Deliveries.Fate fate, Instant queuedAt) {
        return fate == Deliveries.Fate.DELIVERED
                ? Optional.of(new Naming(true, null))
                : Optional.ofNullable(parents.lookAgainAt(fate, queuedAt)).map(until -> new Naming(false, until));
    }

    private boolean hasReached(Alert root, List<Recipient> recipients) {
        return recipients.stream()
                .allMatch(wanted -> incidentsOf(root).stream()
                        .anyMatch(incident -> covers(incident.to(), wanted)
                                && context.deliveries().fateOf(incident, root) == Deliveries.Fate.DELIVERED));
    }

    /**
     * Whether a page to one recipient may stand in for a page to another. A webhook or a topic may be a pager or an
     * archive, so it stands in for no other, and only PagerDuty stands in for it.
     */
    private boolean covers(Recipient told, Recipient wanted) {
        DestinationConfig was = context.config().destinations().get(told.destination());
        DestinationConfig needed = context.config().destinations().get(wanted.destination());
        return was != null
                && needed != null
                && (told.equals(wanted)
                        || was.type() == DestinationConfig.Type.PAGERDUTY
                        || needed.type() == DestinationConfig.Type.LOG
                        || (needed.type().isConversation() && was.type().isConversation()));
    }
}
