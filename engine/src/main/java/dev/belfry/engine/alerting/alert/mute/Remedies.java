package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.notice.MessageText;
import dev.belfry.engine.alerting.alert.state.Attempts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides whether to run a monitor's {@code then} action, to give it more time, or to let the page go. */
record Remedies(StepContext context) {

    /** @param confirmed false if the breach could not be seen again, which is enough for a page but not for an action */
    Alert.Hold next(Alert alert, Lifecycle.Remedy remedy, boolean confirmed) {
        Attempts earlier = context.alertState().attempts().get(alert.id());
        if (earlier != null && !earlier.countAt(Objects.requireNonNull(alert.firedAt()))) {
            earlier = null;
        }
        int made = Math.max(alert.hold().attempts(), earlier == null ? 0 : earlier.count());
        var released = new Alert.Hold(null, made, alert.hold().remedyFailed(), null, null);
        if (made >= remedy.maxAttempts()
                || released.remedyFailed()
                || alert.acknowledged()
                || alert.page().sentAt() != null) {
            return released;
        }
        Instant row = rowOf(alert);
        if (earlier != null && earlier.row() != null && row != null && !row.isAfter(earlier.row())) {
            // No new failure calls for another attempt, so the last one gets the time that the rest would have had.
            Instant pageAt = earlier.at().plus(remedy.pause().multipliedBy(remedy.maxAttempts() - made + 1));
            return context.now().isBefore(pageAt) ? released.with(atWork(pageAt), null) : released;
        }
        return confirmed ? start(alert, remedy, made + 1) : released;
    }

    static Mute atWork(Instant until) {
        return new Mute(Mute.Kind.REMEDY, "giving the remedy time to work", until);
    }

    private @Nullable Instant rowOf(Alert alert) {
        Monitor monitor = context.monitor(alert.monitor());
        return monitor != null && monitor.what().matchesRows()
                ? alert.last().evidence().newest()
                : null;
    }

    private Alert.Hold start(Alert alert, Lifecycle.Remedy remedy, int number) {
        Notification notification = MessageText.forAttempt(context, alert, remedy.action(), number);
        context.effects().attempts().add(new Effects.Attempt(remedy.action(), number, alert, notification));
        context.log(
                alert,
                TimelineEntry.Kind.REMEDY,
                "running %s, attempt %s of %s".formatted(remedy.action(), number, remedy.maxAttempts()));
        Instant began = context.now().truncatedTo(ChronoUnit.SECONDS);
        context.alertState().attempts().put(alert.id(), new Attempts(number, began, rowOf(alert)));
        Instant confirmAt = began.plus(remedy.pause());
        return new Alert.Hold(atWork(confirmAt), number, false, confirmAt, null);
    }
}
