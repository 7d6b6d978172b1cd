package dev.belfry.rules.destinations;

import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.util.List;

/** How one type of destination is written. */
public abstract class DestinationKind {
    private final Shape keys;
    private final String usualRate;
    private final List<Class<? extends Settings>> settings;

    /**
     * @param usualRate the service's documented limit, written as {@code rate_limit} is
     * @param settings the records that {@link #read} gives
     */
    DestinationKind(Shape keys, String usualRate, List<Class<? extends Settings>> settings) {
        this.keys = keys;
        this.usualRate = usualRate;
        this.settings = settings;
    }

    public abstract Settings read(Fields keys, Environment environment);

    /** The channels or mail domains that rules may choose, as globs. */
    public List<String> allowed(Fields keys) {
        return List.of();
    }

    /** Whether people read it as a conversation, so that keys which fire together share a message. */
    public boolean isConversation() {
        return false;
    }

    public Shape keys() {
        return keys;
    }

    public String usualRate() {
        return usualRate;
    }

    public List<Class<? extends Settings>> settings() {
        return settings;
    }
}
