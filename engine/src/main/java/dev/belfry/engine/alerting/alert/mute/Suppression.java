package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.step.Confirmation;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.rules.model.Lifecycle;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides, for each firing alert of a monitor, whether something keeps it from paging. */
public final class Suppression {
    private static final Set<Mute.Kind> ORDERED =
            EnumSet.of(Mute.Kind.SILENCE, Mute.Kind.MAINTENANCE, Mute.Kind.CALENDAR);

    private final StepContext context;
    private final Confirmation confirmation;
    private final OpenDrafts drafts;
    private final Dependencies dependencies;
    private final Folding folding;
    private final Mutes mutes;
    private final Set<String> monitorsBegun = new HashSet<>();
    private final Set<String> begun = new HashSet<>();
    private final Set<String> done = new HashSet<>();

    public Suppression(StepContext context, Confirmation confirmation, OpenDrafts drafts) {
        var parents = new Parents(context, confirmation, drafts::alertsOf);
        this.context = context;
        this.confirmation = confirmation;
        this.drafts = drafts;
        this.dependencies = new Dependencies(context, confirmation, parents);
        this.folding = new Folding(context, drafts, confirmation, parents);
        this.mutes = new Mutes(context, confirmation);
    }

    /** @param parentsFirst each monitor after those that it depends on */
    public void review(List<MonitorAlertsDraft> parentsFirst) {
        parentsFirst.forEach(this::review);
        folding.finish(parentsFirst);
    }

    private void review(MonitorAlertsDraft draft) {
        draft.alerts().forEach(alert -> review(draft, alert));
    }

    /** Lineage orders single alerts and not monitors, so an alert upstream is reviewed when it is asked for. */
    private @Nullable Alert reviewed(Alert alert) {
        MonitorAlertsDraft draft = drafts.of(alert.monitor().name());
        if (!begun.contains(alert.id())) {
            reviewParentsOf(alert.monitor().name());
            review(draft, alert);
        }
        return done.contains(alert.id()) ? draft.alertsOf(alert.monitor()).get(alert.key()) : null;
    }

    private void reviewParentsOf(String name) {
        if (monitorsBegun.add(name)) {
            for (String parent : context.monitorIndex().parentsOf(name)) {
                if (drafts.isChanging(parent)) {
                    reviewParentsOf(parent);
                    review(drafts.of(parent));
                }
            }
        }
    }

    private void review(MonitorAlertsDraft draft, Alert before) {
        if (!begun.add(before.id())) {
            return;
        }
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
        done.add(before.id());
    }

    private Alert next(MonitorAlertsDraft draft, Alert before, Policy policy) {
        Optional<Mute> ordered = mutes.of(before);
        if (ordered.isPresent()) {
            return before.with(before.hold().with(ordered.get(), before.hold().confirmAt()));
        }
        Mute was = before.hold().mute();
        Alert alert = was != null && ORDERED.contains(was.kind())
                ? before.with(before.page().raised(endOf(was)))
                : before;
        return dependencies
                .mute(alert, policy.lifecycle().dependsOn())
                .map(mute -> alert.hold().with(mute, alert.hold().confirmAt()))
                .or(() -> folding.hold(alert, policy, this::reviewed))
                .map(alert::with)
                .orElseGet(() -> {
                    Alert released = folding.release(alert);
                    return released.with(unmuted(draft, released, policy));
                });
    }

    /** For an alert that nothing else mutes. It may still have to be seen again, or have its remedy tried. */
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
            return hold.with(
                    new Mute(Mute.Kind.WAITING, "waiting for an evaluation to confirm it", giveUpAt), confirmAt);
        }
        Lifecycle.Remedy remedy = policy.lifecycle().remedy();
        if (remedy == null) {
            return hold.with(null, null);
        }
        boolean confirmed = alert.last().isCurrent()
                && (confirmAt == null || !context.alertState().seenAt(alert).isBefore(confirmAt));
        return new Remedies(context).next(alert, remedy, confirmed);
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
                context.log(
                        alert,
                        mute.kind() == Mute.Kind.FOLDED ? TimelineEntry.Kind.FOLDED : TimelineEntry.Kind.MUTED,
                        mute.reason());
            }
        } else if (before != null) {
            context.log(alert, TimelineEntry.Kind.UNMUTED, "no longer muted");
        }
    }
}
