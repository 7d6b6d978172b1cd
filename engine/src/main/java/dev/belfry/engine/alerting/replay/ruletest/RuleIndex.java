package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.yaml.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the monitors of a test without a walk through all the rules. */
final class RuleIndex {
    private final SortedMap<String, RuleSet> byName = new TreeMap<>();
    private final Map<String, SortedMap<String, RuleSet>> byFileStem = new HashMap<>();

    RuleIndex(RuleSet rules) {
        rules.monitors()
                .forEach(monitor ->
                        copies(monitor.name(), monitor.origin()).monitors().add(monitor));
        rules.families()
                .forEach(family ->
                        copies(family.name(), family.origin()).families().add(family));
    }

    /**
     * Each name that fits, with its monitor on every source.
     *
     * @throws IllegalArgumentException if there is none
     */
    Map<String, RuleSet> matching(String glob) {
        if (byName.containsKey(glob)) {
            return Map.of(glob, byName.get(glob));
        }
        Map<String, RuleSet> matching = new HashMap<>(byName);
        matching.keySet().removeIf(name -> !Globs.matches(glob, name));
        if (matching.isEmpty()) {
            throw new IllegalArgumentException(Spelling.unknown("monitor", glob, byName.keySet()));
        }
        return matching;
    }

    /** The monitors of loads.yaml, for loads.test.yaml. */
    SortedMap<String, RuleSet> beside(String testFile) {
        return byFileStem.getOrDefault(stem(testFile), Collections.emptySortedMap());
    }

    private RuleSet copies(String name, Origin origin) {
        RuleSet copies =
                byName.computeIfAbsent(name, unused -> new RuleSet(new ArrayList<>(), new ArrayList<>(), List.of()));
        byFileStem
                .computeIfAbsent(stem(origin.file()), unused -> new TreeMap<>())
                .put(name, copies);
        return copies;
    }

    private static String stem(String file) {
        return file.replaceFirst("(?i)(\\.test)?\\.ya?ml$", "");
    }
}
