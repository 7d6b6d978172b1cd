package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.rules.config.Config;
import java.time.Instant;

/**
 * What the alert machine must know of the process that runs it.
 *
 * @param startedAt no evaluation could be made before this, so a wait for one counts from here at the earliest
 */
public record Surroundings(Config config, Deliveries deliveries, Instant startedAt) {
    public static Surroundings ofReplay(Config config) {
        return new Surroundings(config, Deliveries.AT_ONCE, Instant.MIN);
    }
}
