package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.machine.FloodStart;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Recipient;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What stays fixed through one step of the machine.
 *
 * @param keysToFollow by monitor, the breaches that a {@link FloodStart} leaves to the next step
 */
public record StepContext(
        Surroundings surroundings,
        MonitorIndex monitorIndex,
        AlertState alertState,
        Instant now,
        Map<String, Integer> keysToFollow) {

    /** How long a page may wait for an evaluation that could make it needless. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    public Config config() {
        return surroundings.config();
    }

    public Deliveries deliveries() {
        return surroundings.deliveries();
    }

    /** Whether the two differ only in the name of their destination. */
    public boolean reachSamePeople(Recipient one, Recipient other) {
        String audience = deliveries().audienceOf(one);
        return !audience.isEmpty()
                && audience.equals(deliveries().audienceOf(other))
                && Objects.equals(one.address(), other.address());
    }

    /** Null for a monitor that is not in force, whose alerts then stay as they are. */
    @Nullable
    public Policy policy(MonitorId id) {
        Monitor monitor = monitorIndex.get(id);
        return monitor != null ? Policy.of(monitor) : Fault.policy(id, config());
    }
}
