package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.text.Globs;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Picks alerts. Every part that is given must match.
 *
 * @param monitor a name or a glob
 * @param teams keeps it to the alerts of these teams; null for anyone's
 */
public record Selector(
        String monitor,
        @Nullable String source,
        Key key,
        Map<String, String> labels,
        @Nullable Set<String> teams) {

    public Selector(String monitor, @Nullable String source, Key key, Map<String, String> labels) {
        this(monitor, source, key, labels, null);
    }

    public static Selector of(String monitor) {
        return new Selector(monitor, null, Key.EMPTY, Map.of());
    }

    public Selector within(Set<String> owners) {
        return new Selector(monitor, source, key, labels, new TreeSet<>(owners));
    }

    public boolean matches(Alert alert, MonitorIndex monitors) {
        return matches(alert.monitor(), alert.fullKey(), monitors);
    }

    public boolean matches(MonitorId id, Key fullKey, MonitorIndex monitors) {
        return Globs.matches(monitor, id.name())
                && (source == null || source.equals(id.source()))
                && fullKey.includes(key)
                && (labels.isEmpty() || monitors.labelsOf(id).entrySet().containsAll(labels.entrySet()))
                && admits(monitors.teamOf(id.name(), fullKey));
    }

    /** Whether it gives the alert's monitor and whole key, so that whoever wrote it knows of that alert. */
    public boolean names(Alert alert) {
        return monitor.equals(alert.monitor().name()) && key.includes(alert.fullKey());
    }

    private boolean admits(@Nullable String team) {
        return teams == null || (team != null && teams.contains(team));
    }

    @Override
    public String toString() {
        return monitor
                + (source == null || source.isEmpty() ? "" : " on " + source)
                + (key.isEmpty() ? "" : " [" + key + "]")
                + (labels.isEmpty() ? "" : " labelled " + Key.of(labels))
                + (teams == null ? "" : " of " + String.join(" and ", new TreeSet<>(teams)));
    }
}
