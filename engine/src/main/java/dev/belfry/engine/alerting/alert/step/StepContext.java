package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Recipient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What stays fixed through one step of the machine.
 *
 * @param effects what the step has asked for so far
 * @param keysToFollow by monitor, how many breaches the first step of a flood leaves to the next
 */
public record StepContext(
        Surroundings surroundings,
        MonitorIndex monitorIndex,
        AlertState alertState,
        Instant now,
        Effects effects,
        Map<String, Integer> keysToFollow) {

    /** How long a page may wait for an evaluation that could make it needless. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    public Config config() {
        return surroundings.config();
    }

    public Deliveries deliveries() {
        return surroundings.deliveries();
    }

    /** Null if it is not in force. */
    public @Nullable Monitor monitor(MonitorId id) {
        return monitorIndex.get(id);
    }

    public @Nullable Run run(MonitorId id) {
        return alertState.runs().get(id);
    }

    public @Nullable StoredMemory memory(MonitorId id) {
        return alertState.memories().get(id);
    }

    /** Null for a monitor that is not in force, whose alerts then stay as they are. */
    public @Nullable Policy policy(MonitorId id) {
        Monitor monitor = monitor(id);
        return monitor != null ? Policy.of(monitor) : Fault.policy(id, config());
    }

    /** Who is paged for the alert at its present severity. */
    public List<Recipient> recipientsOf(Alert alert) {
        Policy policy = policy(alert.monitor());
        return policy == null ? List.of() : policy.who().at(alert.severity());
    }

    /** The time between the alert's reminders; null if it has none. */
    public @Nullable Duration repeatOf(Alert alert) {
        Policy policy = policy(alert.monitor());
        return policy == null ? null : policy.lifecycle().repeat();
    }

    /** Whether the two differ only in the name of their destination. */
    public boolean reachSamePeople(Recipient one, Recipient other) {
        String audience = deliveries().audienceOf(one);
        return !audience.isEmpty()
                && audience.equals(deliveries().audienceOf(other))
                && Objects.equals(one.address(), other.address());
    }

    /** Adds a line to the alert's timeline. */
    public void log(Alert alert, TimelineEntry.Kind kind, String text) {
        effects.timeline().add(TimelineEntry.of(now, alert, kind, text, null));
    }
}
