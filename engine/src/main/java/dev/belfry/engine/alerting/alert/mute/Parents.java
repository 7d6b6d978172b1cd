package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.notice.MessageText;
import dev.belfry.engine.alerting.alert.state.KeptBack;
import dev.belfry.engine.alerting.alert.step.Confirmation;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether one alert may mute another: only while it is in breach, and someone knows of it. Made for one step. */
final class Parents {
    /** How long a page that is being retried still counts as on its way. */
    private static final Duration RETRIES_AWAITED = Duration.ofSeconds(30);

    private static final Duration LOOK_AT_DELIVERY_EVERY = Duration.ofSeconds(2);

    /** A parent is evaluated again once its dependent has been seen this much later than it. */
    private static final Duration OLDEST_VERDICT = Duration.ofMinutes(5);

    /**
     * An alert that someone knows of, or is about to.
     *
     * @param until when to look again, if that is not certain yet
     */
    record Known(Alert alert, @Nullable Instant until) {}

    private final StepContext context;
    private final Confirmation confirmation;
    private final Function<String, MonitorAlerts> alertsOf;
    private final Map<String, List<Known>> known = new HashMap<>();

    Parents(StepContext context, Confirmation confirmation, Function<String, MonitorAlerts> alertsOf) {
        this.context = context;
        this.confirmation = confirmation;
        this.alertsOf = alertsOf;
    }

    /** The alerts of this monitor that were in breach when last judged, and that someone knows of. */
    List<Known> knownOf(String name) {
        return known.computeIfAbsent(name, unused -> {
            MonitorAlerts open = alertsOf.apply(name);
            Map<String, List<Incident>> incidents = open.incidentsByAlert();
            return open.alerts().stream()
                    .filter(alert -> alert.firing() && alert.last().isCurrent())
                    .flatMap(alert -> Stream.ofNullable(known(alert, incidents.getOrDefault(alert.id(), List.of()))))
                    .toList();
        });
    }

    /** The mute that this parent puts on the child, if its verdict is recent enough or a newer one is on its way. */
    Optional<Mute> mute(Known parent, Alert child, Mute.Kind kind, String reason) {
        Instant until = parent.until();
        Instant due = newVerdictDue(parent.alert(), child);
        if (due != null) {
            Instant giveUpAt = confirmation.await(parent.alert(), due);
            if (giveUpAt == null) {
                return Optional.empty();
            }
            until = until == null || giveUpAt.isBefore(until) ? giveUpAt : until;
        }
        if (child.page().sentAt() == null) {
            context.alertState()
                    .keptBack()
                    .put(child.id(), new KeptBack(parent.alert().id(), titleFor(parent.alert(), child)));
        }
        return Optional.of(new Mute(kind, reason, until));
    }

    /** How long to wait for a newer verdict on the parent; null if none is needed, or none will come. */
    @Nullable
    Instant awaitedVerdict(Alert parent, Alert child) {
        Instant due = newVerdictDue(parent, child);
        return due == null ? null : confirmation.await(parent, due);
    }

    /** When to ask again about a notification that has not arrived; null once it no longer counts as on its way. */
    @Nullable
    Instant lookAgainAt(Deliveries.Fate fate, Instant queuedAt) {
        Duration patience = fate == Deliveries.Fate.QUEUED ? StepContext.PATIENCE : RETRIES_AWAITED;
        return fate != Deliveries.Fate.REJECTED && context.now().isBefore(queuedAt.plus(patience))
                ? context.now().plus(LOOK_AT_DELIVERY_EVERY)
                : null;
    }

    private @Nullable Known known(Alert alert, List<Incident> incidents) {
        if (alert.acknowledged()
                || alert.isMutedBy(Mute.Kind.SILENCE)
                || alert.isMutedBy(Mute.Kind.MAINTENANCE)
                || alert.isMutedBy(Mute.Kind.DEPENDENCY)) {
            return new Known(alert, null);
        } else if (alert.foldedInto() != null) {
            return new Known(alert, Objects.requireNonNull(alert.hold().mute()).until());
        }
        Mute mute = alert.hold().mute();
        Deliveries.Fate fate = incidents.stream()
                .filter(incident -> incident.carries(alert))
                .map(incident -> context.deliveries().fateOf(incident, alert))
                .min(Comparator.naturalOrder())
                .orElse(
                        mute == null && context.policy(alert.monitor()) != null
                                ? context.deliveries().fateOfNewPage()
                                : null);
        if (fate == null) {
            return mute != null && mute.isBrief() ? new Known(alert, mute.until()) : null;
        }
        if (fate == Deliveries.Fate.DELIVERED) {
            return new Known(alert, null);
        }
        Instant sentAt = Objects.requireNonNullElse(alert.page().sentAt(), context.now());
        Instant until =
                lookAgainAt(fate, Collections.max(List.of(sentAt, alert.page().raisedAt())));
        return until == null ? null : new Known(alert, until);
    }

    /** From when the parent must be seen again; null if it was seen recently enough. */
    private @Nullable Instant newVerdictDue(Alert parent, Alert child) {
        Instant seenAt = context.alertState().seenAt(parent);
        if (seenAt.isBefore(child.page().raisedAt())) {
            return child.page().raisedAt();
        }
        Monitor monitor = context.monitor(child.monitor());
        Instant due = monitor == null
                ? null
                : monitor.schedule().next(seenAt.plus(OLDEST_VERDICT).minusNanos(1));
        return due == null || context.alertState().seenAt(child).isBefore(due) ? null : due;
    }

    /** Another team's keys are its own data. */
    String titleFor(Alert reader, Alert alert) {
        return context.monitorIndex().sameTeam(reader, alert)
                ? MessageText.title(alert)
                : alert.monitor().name();
    }
}
