package dev.belfry.rules.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a breach becomes a page, and when the page ends.
 *
 * @param repeat null for {@code repeat: never}
 */
public record Lifecycle(
        Duration pendingFor,
        Duration keepFiringFor,
        @Nullable Duration repeat,
        @Nullable Escalation escalation,
        Until until,
        Group group,
        List<Dependency> dependsOn,
        @Nullable Remedy remedy) {

    public static final Lifecycle DEFAULT = new Lifecycle(
            Duration.ZERO, Duration.ZERO, Duration.ofHours(24), null, Until.RECOVERED, Group.AUTO, List.of(), null);

    public Lifecycle pendingFor(Duration wait) {
        return new Lifecycle(wait, keepFiringFor, repeat, escalation, until, group, dependsOn, remedy);
    }

    public record Escalation(Duration after, List<Recipient> who) {}

    /**
     * One entry of {@code depends_on}.
     *
     * @param key the parts that the other monitor's alert must have
     * @param anyKey for {@code key: any}
     */
    public record Dependency(String monitor, Key key, boolean anyKey) {
        /**
         * Whether it is known which of the parent's keys concern the dependent monitor. If not, the parent mutes
         * nothing.
         */
        public boolean links(List<String> parentKeyNames, List<String> ownKeyNames) {
            return anyKey
                    || !key.isEmpty()
                    || parentKeyNames.isEmpty()
                    || parentKeyNames.stream()
                            .anyMatch(name -> ownKeyNames.stream().anyMatch(name::equalsIgnoreCase));
        }
    }

    /** A monitor's {@code then}. */
    public record Remedy(String action, Duration pause, int maxAttempts) {}

    public enum Until {
        RECOVERED,
        ACKNOWLEDGED
    }

    public enum Group {
        AUTO,
        NONE,
        ALL
    }
}
