package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The monitors in force, with every {@code for_each} expanded. */
public final class MonitorIndex {
    private final Map<MonitorId, Monitor> byId = new LinkedHashMap<>();
    private final Map<String, List<Monitor>> byName = new HashMap<>();
    private final Map<String, List<Monitor>> bySource = new HashMap<>();
    private final Map<String, Set<String>> sources = new HashMap<>();
    private final Map<String, Set<String>> dependents = new HashMap<>();

    private final Map<String, Lineage> lineage;
    private final Map<String, List<Monitor>> folding = new HashMap<>();
    private final Map<String, Set<String>> foldingNames = new HashMap<>();
    private final Map<Set<String>, MonitorIndex> byTeams = new ConcurrentHashMap<>();

    public MonitorIndex(List<Monitor> monitors) {
        this(monitors, Map.of());
    }

    /** @param lineage by source, of those that have any */
    public MonitorIndex(List<Monitor> monitors, Map<String, Lineage> lineage) {
        this.lineage = lineage;
        for (Monitor monitor : monitors) {
            byId.put(monitor.id(), monitor);
            byName.computeIfAbsent(monitor.name(), name -> new ArrayList<>()).add(monitor);
            bySource.computeIfAbsent(monitor.source(), source -> new ArrayList<>())
                    .add(monitor);
            sources.computeIfAbsent(monitor.name(), name -> new HashSet<>()).add(monitor.source());
            if (liesInLineage(monitor) && monitor.what().aboutArrival()) {
                folding.computeIfAbsent(monitor.source(), source -> new ArrayList<>())
                        .add(monitor);
                foldingNames
                        .computeIfAbsent(monitor.source(), source -> new LinkedHashSet<>())
                        .add(monitor.name());
            }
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
                unused -> new MonitorIndex(
                        all().stream()
                                .filter(monitor -> monitor.origin().team() != null
                                        && teams.contains(monitor.origin().team()))
                                .toList(),
                        lineage));
    }

    public Set<String> sourcesOf(String name) {
        return sources.getOrDefault(name, Set.of());
    }

    public Set<String> dependentsOf(String name) {
        return dependents.getOrDefault(name, Set.of());
    }

    public Set<String> parentsOf(String name) {
        return named(name).stream()
                .limit(1)
                .flatMap(monitor -> monitor.lifecycle().dependsOn().stream())
                .map(Lifecycle.Dependency::monitor)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public boolean sameTeam(Alert one, Alert other) {
        return Objects.equals(
                teamOf(one.monitor().name(), one.fullKey()),
                teamOf(other.monitor().name(), other.fullKey()));
    }

    public Map<String, Lineage> lineage() {
        return lineage;
    }

    public @Nullable Lineage lineage(String source) {
        return lineage.get(source);
    }

    /** Empty unless the alert is about one table, and its source's lineage has that. */
    public Optional<Graph.Node> tableOf(Alert alert) {
        Lineage ofSource = lineage(alert.monitor().source());
        Monitor monitor = ofSource == null ? null : get(alert.monitor());
        return ofSource == null || monitor == null ? Optional.empty() : ofSource.tableOf(monitor, alert.key());
    }

    /** Whether it is of a kind that can be folded, and be folded into. */
    public boolean folds(Alert alert) {
        Monitor monitor = get(alert.monitor());
        return monitor != null && monitor.what().aboutArrival(alert.key());
    }

    /** The monitors on a source that can have such alerts. */
    public List<Monitor> foldingOn(String source) {
        return folding.getOrDefault(source, List.of());
    }

    public Set<String> foldingNamesOn(String source) {
        return foldingNames.getOrDefault(source, Set.of());
    }

    /** The monitors whose folds may change when one of these does. */
    public List<String> foldingWith(Stream<String> names) {
        return foldingNames.isEmpty()
                ? List.of()
                : names.flatMap(name -> sourcesOf(name).stream()
                                .filter(source -> foldingNamesOn(source).contains(name)))
                        .distinct()
                        .flatMap(source -> foldingNamesOn(source).stream())
                        .toList();
    }

    private boolean liesInLineage(Monitor monitor) {
        Lineage ofSource = lineage(monitor.source());
        return ofSource != null
                && (monitor.what().readsCatalog() || ofSource.tableOf(monitor).isPresent());
    }
}
