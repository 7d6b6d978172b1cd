package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Reviews the alerts whose timers have run out: reminders, escalations, and the ends of mutes. */
public record AlertTimers(AlertState alertState, LiveRules rules, AlertTransactions transactions) {
    private static final Duration USUALLY_DONE_WITHIN = Duration.ofMinutes(1);

    public void reviewDue(Instant now) {
        List<String> due = alertState.due(now).stream()
                .filter(name -> !waitsForEvaluation(name, now))
                .toList();
        if (!due.isEmpty()) {
            transactions.stepForEach(
                    due, (machine, some) -> some.forEach(machine::review), name -> name, AlertMachine::stopTimers);
        }
    }

    /** A timer waits for a scheduled run that is under way, so that nobody is reminded of what has just cleared. */
    private boolean waitsForEvaluation(String name, Instant now) {
        Instant minuteAgo = now.minus(USUALLY_DONE_WITHIN);
        // A source that hangs has an evaluation under way at all times, so the wait is limited.
        return !alertState.alertsOf(name).hasTimerDue(minuteAgo)
                && Lists.grouped(rules.monitors().named(name), Monitor::schedule).entrySet().stream()
                        .anyMatch(together -> {
                            Instant due = together.getKey().latest(now);
                            return due.isAfter(minuteAgo) && alertState.anyLastRanBefore(together.getValue(), due);
                        });
    }
}
