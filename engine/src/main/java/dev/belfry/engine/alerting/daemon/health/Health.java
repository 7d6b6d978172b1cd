package dev.belfry.engine.alerting.daemon.health;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.delivery.OutboxSender;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the engine is alive, ready and making progress. */
public final class Health {
    private static final Duration STALLED_AFTER = Duration.ofMinutes(1);
    private static final Duration OVERDUE_AFTER = Duration.ofMinutes(10);

    private final AlertState alertState;
    private final LiveRules rules;
    private final OutboxSender sender;
    private final StoreAlarm alarm;
    private final InstantSource clock;
    private volatile @Nullable Instant lastTick;

    public Health(AlertState alertState, LiveRules rules, OutboxSender sender, StoreAlarm alarm, InstantSource clock) {
        this.alertState = alertState;
        this.rules = rules;
        this.sender = sender;
        this.alarm = alarm;
        this.clock = clock;
    }

    public void tick() {
        lastTick = clock.instant();
    }

    /** What only a restart can cure. */
    public Optional<String> stall() {
        Instant last = lastTick;
        return last != null && !alarm.isRaised() && last.plus(STALLED_AFTER).isBefore(clock.instant())
                ? Optional.of("the timers have stopped")
                : Optional.empty();
    }

    /** Why a breach would not be recorded just now. A dead source or destination is no reason: those have alerts. */
    public Optional<String> unreadiness() {
        if (lastTick == null) {
            return Optional.of("starting");
        }
        return alarm.isRaised() ? Optional.of("the state cannot be written") : stall();
    }

    public boolean isMakingProgress() {
        return standstill().isEmpty();
    }

    /** Why evaluation or delivery is not making progress. */
    public Optional<String> standstill() {
        return unreadiness()
                .or(() -> sender.isMakingProgress() ? Optional.empty() : Optional.of("no notification gets through"))
                .or(this::nobodyReachable)
                .or(this::nothingMonitored)
                .or(this::overdueSource);
    }

    /** If even the alert that a destination fails is rejected, only a missing heartbeat can tell anyone. */
    private Optional<String> nobodyReachable() {
        MonitorAlerts failing = alertState.alertsOf(Fault.DESTINATION_FAILING.monitorName());
        boolean rejected =
                failing.alerts().stream().anyMatch(alert -> sender.isRejectedByAll(alert, failing.incidents()));
        return rejected ? Optional.of("the operators' destinations reject notifications") : Optional.empty();
    }

    private Optional<String> nothingMonitored() {
        return rules.monitors().all().isEmpty() ? Optional.of("no monitor is in force") : Optional.empty();
    }

    private Optional<String> overdueSource() {
        Instant longAgo = clock.instant().minus(OVERDUE_AFTER);
        return rules.current().monitors().entrySet().stream()
                .filter(slot -> alertState.anyLastRanBefore(
                        slot.getValue(), slot.getKey().schedule().latest(longAgo)))
                .map(slot -> "evaluations on " + slot.getKey().source() + " are overdue")
                .findFirst();
    }
}
