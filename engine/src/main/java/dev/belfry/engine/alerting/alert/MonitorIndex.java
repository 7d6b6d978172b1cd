package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The monitors in force, with every {@code for_each} expanded. */
public final class MonitorIndex {
    private final Map<MonitorId, Monitor> byId = new LinkedHashMap<>();
    private final Map<String, List<Monitor>> byName = new HashMap<>();
    private final Map<String, List<Monitor>> bySource = new HashMap<>();
    private final Map<String, Set<String>> sources = new HashMap<>();
    private final Map<String, Set<String>> dependents = new HashMap<>();

    private final Map<Set<String>, MonitorIndex> byTeams = new ConcurrentHashMap<>();

    public MonitorIndex(List<Monitor> monitors) {
        for (Monitor monitor : monitors) {
            byId.put(monitor.id(), monitor);
            byName.computeIfAbsent(monitor.name(), name -> new ArrayList<>()).add(monitor);
            bySource.computeIfAbsent(monitor.source(), source -> new ArrayList<>())
                    .add(monitor);
            sources.computeIfAbsent(monitor.name(), name -> new HashSet<>()).add(monitor.source());
            for (Lifecycle.Dependency parent : monitor.lifecycle().dependsOn()) {
                dependents
                        .computeIfAbsent(parent.monitor(), name -> new TreeSet<>())
                        .add(monitor.name());
            }
        }
    }

    public Collection<Monitor> all() {
        return Collections.unmodifiableCollection(byId.values());
    }

    public @Nullable Monitor get(MonitorId id) {
        return byId.get(id);
    }

    public List<Monitor> named(String name) {
        return byName.getOrDefault(name, List.of());
    }

    public List<Monitor> on(String source) {
        return bySource.getOrDefault(source, List.of());
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    public Map<String, String> labelsOf(MonitorId id) {
        Monitor monitor = get(id);
        return monitor == null ? Map.of() : monitor.wording().labels();
    }

    /** Who owns the alert with this key. Null for the operator, and for a monitor that is not in force. */
    public @Nullable String teamOf(String name, Key fullKey) {
        List<Monitor> named = named(name);
        if (!named.isEmpty()) {
            return named.get(0).origin().team();
        }
        return Fault.isFault(name) ? fullKey.asMap().get(Fault.TEAM) : null;
    }

    /** Only the monitors of these teams. */
    public MonitorIndex ofTeams(Set<String> teams) {
        return byTeams.computeIfAbsent(
                teams,
                unused -> new MonitorIndex(all().stream()
                        .filter(monitor -> monitor.origin().team() != null
                                && teams.contains(monitor.origin().team()))
                        .toList()));
    }

    Set<String> sourcesOf(String name) {
        return sources.getOrDefault(name, Set.of());
    }

    Set<String> dependentsOf(String name) {
        return dependents.getOrDefault(name, Set.of());
    }
}
