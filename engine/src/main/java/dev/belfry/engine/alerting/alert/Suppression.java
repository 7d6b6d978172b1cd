package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Lifecycle;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides, for each firing alert of a monitor, whether something keeps it from paging; and starts its remedy. */
final class Suppression {
    private final StepContext context;
    private final Dependencies dependencies;
    private final Mutes mutes;

    Suppression(StepContext context, Dependencies dependencies) {
        this.context = context;
        this.dependencies = dependencies;
        this.mutes = new Mutes(context);
    }

    void review(MonitorAlertsDraft draft) {
        for (Alert before : draft.alerts()) {
            Policy policy = context.policy(before.monitor());
            if (policy != null && before.firing()) {
                Alert alert = before.with(next(draft, before, policy));
                draft.put(alert);
                note(draft, before.hold().mute(), alert);
            }
        }
    }

    private Alert.Hold next(MonitorAlertsDraft draft, Alert alert, Policy policy) {
        Alert.Hold hold = alert.hold();
        List<String> parents = policy.lifecycle().dependsOn();
        Optional<Mute> mute = mutes.of(alert).or(() -> dependencies.mute(alert, parents));
        if (mute.isPresent()) {
            return new Alert.Hold(mute.get(), hold.attempts(), hold.remedyFailed(), hold.confirmAt());
        }
        // What cured the parent has probably cured the child, which may not have been looked at since.
        boolean freed = hold.mute() != null && hold.mute().kind() == Mute.Kind.DEPENDENCY;
        Instant confirmAt = freed ? dependencies.lastEvaluated(alert, parents).orElse(null) : hold.confirmAt();
        if (confirmAt != null && !isConfirmed(alert, confirmAt, policy)) {
            return new Alert.Hold(
                    awaitConfirmation(draft, alert, confirmAt), hold.attempts(), hold.remedyFailed(), confirmAt);
        }
        Lifecycle.Remedy remedy = policy.lifecycle().remedy();
        return remedy != null && mayTry(remedy, alert)
                ? start(draft, alert, remedy)
                : new Alert.Hold(null, hold.attempts(), hold.remedyFailed(), null);
    }

    /** Without an answer, as from a dead source, the page goes out after all. */
    private boolean isConfirmed(Alert alert, Instant confirmAt, Policy policy) {
        boolean recovering =
                alert.last().clearSince() != null && policy.lifecycle().until() == Lifecycle.Until.RECOVERED;
        return !alert.last().at().isBefore(confirmAt)
                || (!recovering && !context.now().isBefore(confirmAt.plus(StepContext.PATIENCE)));
    }

    private Mute awaitConfirmation(MonitorAlertsDraft draft, Alert alert, Instant confirmAt) {
        if (context.now().isBefore(confirmAt)) {
            return remedyAtWork(confirmAt);
        }
        Instant giveUpAt = confirmAt.plus(StepContext.PATIENCE);
        Run run = context.alertState().runs().get(alert.monitor());
        if (run == null || run.at().isBefore(confirmAt)) {
            draft.effects().rechecks().add(alert.monitor());
        }
        return new Mute(
                Mute.Kind.WAITING,
                "waiting to see whether it is still so",
                context.now().isBefore(giveUpAt) ? giveUpAt : null);
    }

    private static boolean mayTry(Lifecycle.Remedy remedy, Alert alert) {
        return alert.hold().attempts() < remedy.maxAttempts()
                && !alert.hold().remedyFailed()
                && !alert.acknowledged()
                && alert.page().sentAt() == null;
    }

    private Alert.Hold start(MonitorAlertsDraft draft, Alert alert, Lifecycle.Remedy remedy) {
        int number = alert.hold().attempts() + 1;
        draft.effects()
                .attempts()
                .add(new Effects.Attempt(
                        remedy.action(),
                        number,
                        alert,
                        MessageText.forAttempt(context, alert, remedy.action(), number)));
        draft.log(
                context.now(),
                alert,
                TimelineEntry.Kind.REMEDY,
                "running %s, attempt %s of %s".formatted(remedy.action(), number, remedy.maxAttempts()));
        Instant confirmAt = context.now().truncatedTo(ChronoUnit.SECONDS).plus(remedy.pause());
        return new Alert.Hold(remedyAtWork(confirmAt), number, false, confirmAt);
    }

    private static Mute remedyAtWork(Instant until) {
        return new Mute(Mute.Kind.REMEDY, "giving the remedy time to work", until);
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
