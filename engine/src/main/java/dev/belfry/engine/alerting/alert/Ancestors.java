package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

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
}
