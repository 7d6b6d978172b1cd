package dev.belfry.engine.alerting.replay;

import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Some of the monitors of a rule set, by name. */
public final class Subset {
    private Subset() {}

    public static Set<String> names(RuleSet rules) {
        return each(rules, Monitor::name, Family::name).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Something of each monitor, with or without {@code for_each}. */
    public static <T> Stream<T> each(RuleSet rules, Function<Monitor, T> ofMonitor, Function<Family, T> ofFamily) {
        return Stream.concat(
                rules.monitors().stream().map(ofMonitor),
                rules.families().stream().map(ofFamily));
    }

    public static RuleSet of(RuleSet rules, Predicate<String> chosen) {
        return new RuleSet(
                rules.monitors().stream()
                        .filter(monitor -> chosen.test(monitor.name()))
                        .toList(),
                rules.families().stream()
                        .filter(family -> chosen.test(family.name()))
                        .toList(),
                List.of());
    }
}
