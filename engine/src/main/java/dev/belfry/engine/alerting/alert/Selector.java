package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Globs;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Picks alerts. Every part that is given must match.
 *
 * @param monitor a name or a glob
 */
public record Selector(String monitor, @Nullable String source, Key key, Map<String, String> labels) {

    public static Selector of(String monitor) {
        return new Selector(monitor, null, Key.EMPTY, Map.of());
    }

    public boolean matches(Alert alert, Map<String, String> itsLabels) {
        return matches(alert.monitor(), alert.fullKey(), itsLabels);
    }

    public boolean matches(MonitorId id, Key fullKey, Map<String, String> itsLabels) {
        return Globs.matches(monitor, id.name())
                && (source == null || source.equals(id.source()))
                && fullKey.includes(key)
                && itsLabels.entrySet().containsAll(labels.entrySet());
    }

    @Override
    public String toString() {
        return monitor
                + (source == null || source.isEmpty() ? "" : " on " + source)
                + (key.isEmpty() ? "" : " [" + key + "]")
                + (labels.isEmpty() ? "" : " labelled " + Key.of(labels));
    }
}
