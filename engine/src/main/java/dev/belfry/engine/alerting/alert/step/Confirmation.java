package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps pages and actions from going out on an old verdict: it has the monitor evaluated again, and waits for that. */
public final class Confirmation {
    private static final String NEXT_RUN_DECIDES = "after days outside its calendar, the next scheduled run decides";
    private static final Duration LONGEST_UNTIL_NEXT_RUN = Duration.ofDays(7);

    private final StepContext context;

    private final Map<String, BrokenMonitors> broken = new HashMap<>();

    public Confirmation(StepContext context) {
        this.context = context;
    }

    /**
     * Asks for a verdict on the alert from this instant or later.
     *
     * @return how long to wait for it; null once it has come, or will not, as from a dead source
     */
    @Nullable
    public Instant await(Alert alert, Instant since) {
        Instant giveUpAt = giveUpAt(since);
        if (!context.now().isBefore(giveUpAt)) {
            return null;
        }
        boolean aboutFailures = Fault.isFault(alert.monitor().name());
        boolean awaited = false;
        for (Monitor monitor : deciding(alert)) {
            Run run = context.run(monitor.id());
            if (run == null || run.at().isBefore(since)) {
                context.effects().rechecks().add(monitor.id());
                awaited = true;
            } else if (!aboutFailures) {
                awaited = run.judgedAt() == null || run.judgedAt().isBefore(since);
            }
        }
        return awaited ? giveUpAt : null;
    }

    /** How long to wait for the monitor's last run that was due by then; null once it has come, or will not. */
    @Nullable
    public Instant awaitScheduled(Monitor monitor, Instant dueBy) {
        Run run = context.run(monitor.id());
        if (run != null && !run.at().isBefore(dueBy)) {
            return null;
        }
        boolean startsAtOnce = run == null && monitor.schedule() instanceof Schedule.Every;
        Instant due = startsAtOnce ? dueBy : monitor.schedule().latest(dueBy);
        Instant giveUpAt = due.plus(StepContext.PATIENCE);
        return (run == null || run.at().isBefore(due)) && context.now().isBefore(giveUpAt) ? giveUpAt : null;
    }

    /** When to stop waiting for an evaluation that was due then. */
    Instant giveUpAt(Instant due) {
        Instant startedAt = context.surroundings().startedAt();
        return (startedAt.isAfter(due) && !startedAt.isAfter(context.now()) ? startedAt : due)
                .plus(StepContext.PATIENCE);
    }

    /** Has a pending alert's monitor evaluated when {@code for} runs out, unless a scheduled run comes by then. */
    public void awaitEndOfFor(MonitorAlertsDraft draft, Alert pending) {
        Monitor monitor = context.monitor(pending.monitor());
        Run run = context.run(pending.monitor());
        if (monitor == null || run == null || !pending.last().isCurrent()) {
            return;
        }
        Duration length = monitor.lifecycle().pendingFor();
        Instant due = pending.since().plus(length);
        if (monitor.what().matchesRows()) {
            // Each key has its own row's time, and those that are close share one evaluation.
            due = new Schedule.Every(Collections.max(
                            List.of(Duration.ofSeconds(1), Collections.min(List.of(length, Duration.ofMinutes(1))))))
                    .next(due.minusNanos(1));
        }
        if (!monitor.schedule().next(run.at()).isAfter(due)) {
            return;
        }
        if (context.now().isBefore(due)) {
            draft.wakeBy(due);
        } else if (run.at().isBefore(due)) {
            context.effects().rechecks().add(monitor.id());
        }
    }

    /** Prolongs the mute of a day off until the monitor's next run, since its author chose the hour of that. */
    public Optional<Mute> untilNextRun(Alert alert) {
        Mute mute = alert.hold().mute();
        Instant end = mute == null || mute.kind() != Mute.Kind.CALENDAR ? null : mute.until();
        if (mute == null
                || end == null
                || (end.isAfter(context.now()) && !mute.reason().equals(NEXT_RUN_DECIDES))) {
            return Optional.empty();
        }
        return deciding(alert).stream()
                .map(monitor -> firstRunFrom(end, monitor))
                .min(Comparator.naturalOrder())
                .filter(context.now()::isBefore)
                .map(next -> new Mute(Mute.Kind.CALENDAR, NEXT_RUN_DECIDES, next));
    }

    /** A monthly monitor whose run fell on a day off gets an extra one, at its usual hour. */
    private static Instant firstRunFrom(Instant from, Monitor monitor) {
        Instant next = monitor.schedule().next(from.minusNanos(1));
        return next.isAfter(from.plus(LONGEST_UNTIL_NEXT_RUN))
                ? from.atZone(monitor.timezone())
                        .with(LocalTime.ofInstant(next, monitor.timezone()))
                        .toInstant()
                : next;
    }

    /** The monitors whose evaluation decides whether the alert still holds. */
    public List<Monitor> deciding(Alert alert) {
        MonitorId id = alert.monitor();
        if (id.name().equals(Fault.MONITOR_BROKEN.monitorName())) {
            return broken.computeIfAbsent(id.source(), source -> new BrokenMonitors(source, context))
                    .behind(alert);
        }
        Monitor monitor = context.monitor(id);
        return monitor == null ? List.of() : List.of(monitor);
    }
}
