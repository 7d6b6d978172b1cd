package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.lineage.Ancestry;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The monitors that some others depend on, however indirectly. */
public final class Ancestors {
    private Ancestors() {}

    /**
     * @param present the names that are not wanted again
     * @param named gives the instances of some names, and is asked for each name once
     */
    public static List<Monitor> of(
            List<Monitor> monitors, Set<String> present, Function<Set<String>, List<Monitor>> named) {
        List<Monitor> ancestors = new ArrayList<>();
        Set<String> seen = new HashSet<>(present);
        List<Monitor> generation = monitors;
        while (!generation.isEmpty()) {
            generation = named.apply(generation.stream()
                    .flatMap(child -> child.lifecycle().dependsOn().stream())
                    .map(Lifecycle.Dependency::monitor)
                    .filter(seen::add)
                    .collect(Collectors.toSet()));
            ancestors.addAll(generation);
        }
        return ancestors;
    }

    /** The same among all monitors, with those upstream in lineage that the chosen ones could be folded into. */
    public static List<Monitor> in(MonitorIndex all, List<Monitor> chosen) {
        Function<Set<String>, List<Monitor>> named = names ->
                names.stream().flatMap(name -> all.named(name).stream()).toList();
        Set<String> names = chosen.stream().map(Monitor::name).collect(Collectors.toCollection(HashSet::new));
        Set<String> upstreamNames = new TreeSet<>();
        Lists.grouped(chosen, Monitor::source)
                .forEach((source, ofSource) -> upstreamNames.addAll(upstream(all, source, ofSource)));
        upstreamNames.removeAll(names);
        names.addAll(upstreamNames);
        List<Monitor> upstream = named.apply(upstreamNames);
        List<Monitor> both = Stream.concat(chosen.stream(), upstream.stream()).toList();
        return Stream.concat(upstream.stream(), of(both, names, named).stream()).toList();
    }

    private static List<String> upstream(MonitorIndex all, String source, List<Monitor> chosen) {
        Lineage lineage = all.lineage(source);
        if (lineage == null) {
            return List.of();
        }
        Map<Graph.Node, List<Monitor>> byTable = new HashMap<>();
        all.foldingOn(source)
                .forEach(monitor -> lineage.tableOf(monitor)
                        .ifPresent(table -> byTable.computeIfAbsent(table, unused -> new ArrayList<>())
                                .add(monitor)));
        return new Ancestry(lineage.graph(), byTable.keySet())
                .markedUpstreamOfAny(chosen.stream()
                        .filter(monitor -> monitor.what().aboutArrival())
                        .flatMap(monitor -> lineage.tableOf(monitor).stream())
                        .toList())
                .flatMap(table -> byTable.getOrDefault(table, List.of()).stream())
                .map(Monitor::name)
                .toList();
    }
}
