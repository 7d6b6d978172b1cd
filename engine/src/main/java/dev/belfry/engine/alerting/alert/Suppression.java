package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Lifecycle;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides, for each firing alert of a monitor, whether something keeps it from paging. */
final class Suppression {
    private static final Set<Mute.Kind> ORDERED =
            EnumSet.of(Mute.Kind.SILENCE, Mute.Kind.MAINTENANCE, Mute.Kind.CALENDAR);

    private final StepContext context;
    private final Confirmation confirmation;
    private final Dependencies dependencies;
    private final Mutes mutes;

    Suppression(StepContext context, Confirmation confirmation, Dependencies dependencies) {
        this.context = context;
        this.confirmation = confirmation;
        this.dependencies = dependencies;
        this.mutes = new Mutes(context);
    }

    /** Review the monitors that this one depends on first. */
    void review(MonitorAlertsDraft draft) {
        for (Alert before : draft.alerts()) {
            Policy policy = context.policy(before.monitor());
            if (!before.firing()) {
                confirmation.awaitEndOfFor(draft, before);
            } else if (policy != null) {
                Alert alert = next(draft, before, policy);
                draft.put(alert);
                note(draft, before.hold().mute(), alert);
                if (alert.hold().mute() == null && !policy.isRecovering(alert)) {
                    context.alertState().keptBack().remove(alert.id());
                }
            }
        }
    }

    private Alert next(MonitorAlertsDraft draft, Alert before, Policy policy) {
        Optional<Mute> ordered = mutes.of(before).or(() -> confirmation.untilNextRun(before));
        if (ordered.isPresent()) {
            return before.with(before.hold().with(ordered.get(), before.hold().confirmAt()));
        }
        Mute was = before.hold().mute();
        Alert alert = was != null && ORDERED.contains(was.kind())
                ? before.with(before.page().raised(endOf(was)))
                : before;
        return alert.with(dependencies
                .mute(alert, policy.lifecycle().dependsOn())
                .map(mute -> alert.hold().with(mute, alert.hold().confirmAt()))
                .orElseGet(() -> unmuted(draft, alert, policy)));
    }

    /** Nobody and nothing else mutes it, but it may have to be seen again, or have its remedy tried. */
    private Alert.Hold unmuted(MonitorAlertsDraft draft, Alert alert, Policy policy) {
        Alert.Hold hold = alert.hold();
        Instant confirmAt = confirmAt(draft, alert);
        if (confirmAt != null && context.now().isBefore(confirmAt)) {
            return hold.with(Remedies.atWork(confirmAt), confirmAt);
        }
        if (alert.acknowledged() || policy.isRecovering(alert)) {
            return hold.with(null, null);
        }
        Instant giveUpAt = confirmAt == null ? null : confirmation.await(alert, confirmAt);
        if (giveUpAt != null) {
            return hold.with(new Mute(Mute.Kind.WAITING, "waiting to see whether it is still so", giveUpAt), confirmAt);
        }
        Lifecycle.Remedy remedy = policy.lifecycle().remedy();
        if (remedy == null) {
            return hold.with(null, null);
        }
        boolean confirmed = alert.last().isCurrent()
                && (confirmAt == null || !context.alertState().seenAt(alert).isBefore(confirmAt));
        return new Remedies(context).next(draft, alert, remedy, confirmed);
    }

    /** From when the breach must be seen again. Whatever ended its mute may also have cured it. */
    private @Nullable Instant confirmAt(MonitorAlertsDraft draft, Alert alert) {
        Instant asked = alert.hold().confirmAt();
        Mute was = alert.hold().mute();
        if (was == null || was.kind() == Mute.Kind.WAITING) {
            return asked;
        }
        Instant end = endOf(was);
        boolean ranItsTime = end.equals(was.until());
        if (!ranItsTime && (was.kind() == Mute.Kind.REMEDY || draft.wasJudged(alert.monitor()))) {
            return asked;
        }
        return asked != null && asked.isAfter(end) ? asked : end;
    }

    private Instant endOf(Mute mute) {
        Instant until = mute.until();
        return until == null || until.isAfter(context.now()) ? context.now() : until;
    }

    private void note(MonitorAlertsDraft draft, @Nullable Mute before, Alert alert) {
        Mute mute = alert.hold().mute();
        if (mute != null) {
            draft.wakeBy(mute.until());
            if (before == null || !before.reason().equals(mute.reason())) {
                draft.log(context.now(), alert, TimelineEntry.Kind.MUTED, mute.reason());
            }
        } else if (before != null) {
            draft.log(context.now(), alert, TimelineEntry.Kind.UNMUTED, "no longer muted");
        }
    }
}
