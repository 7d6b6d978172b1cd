package dev.belfry.rules.read;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.read.config.Audience;
import dev.belfry.rules.read.rule.DependencyReader;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Spelling;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Checks what rules say about each other. If two have the same name, the error goes to the one that did not have it
 * before, or else to the later one.
 */
final class CrossChecks {

    private final Config config;
    private final Predicate<Located<String>> hadName;
    private final List<CompiledRule> rules;
    private final Map<String, CompiledRule> monitors = new LinkedHashMap<>();
    private final Set<String> dependedOn = new HashSet<>();

    /** @param hadName whether a rule was there under that name before */
    CrossChecks(Config config, List<CompiledRule> rules, Predicate<Located<String>> hadName) {
        this.hadName = hadName;
        this.config = config;
        this.rules = rules;
    }

    /** Adds to each rule the mistakes that keep it from running. */
    void check() {
        Map<String, CompiledRule> reports = new HashMap<>();

        for (CompiledRule rule : rules) {
            Located<String> name = rule.name;
            if (name == null) {
                continue;
            }
            CompiledRule first = (rule.isReport ? reports : monitors).putIfAbsent(name.value(), rule);
            if (first != null && first.name != null) {
                if (hadName.test(name) && !hadName.test(first.name)) {
                    first.problems.add(taken(first.name, name, first.mayRead(rule)));
                } else {
                    rule.problems.add(taken(name, first.name, rule.mayRead(first)));
                }
            } else if (!rule.isReport) {
                checkCycle(rule, name.value());
            }
        }
        rules.forEach(this::checkReport);
        rules.forEach(rule -> rule.dependsOn.forEach(written -> checkKeys(rule, written)));
    }

    /**
     * Dependencies on monitors that do not exist. Such a dependency mutes nothing, so the rule can still run.
     *
     * @param alsoKnown names in files that are set aside for their own mistakes
     */
    List<Problem> dangling(Set<String> alsoKnown) {
        Map<String, List<String>> knownToTeam = new HashMap<>();
        return rules.stream()
                .flatMap(rule -> Stream.concat(rule.parents().stream(), Stream.ofNullable(rule.reportsOn))
                        .filter(name -> !monitors.containsKey(name.value()) && !alsoKnown.contains(name.value()))
                        .map(name -> name.at()
                                .error(Spelling.unknown(
                                        "monitor",
                                        name.value(),
                                        knownToTeam.computeIfAbsent(rule.owner(), team -> namesKnownTo(rule))))))
                .toList();
    }

    private List<String> namesKnownTo(CompiledRule rule) {
        return monitors.entrySet().stream()
                .filter(other -> rule.mayRead(other.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** A team is not told where the name is used unless that is in its own files. */
    private static Problem taken(Located<String> name, Located<String> holder, boolean maySeeHolder) {
        String how = maySeeHolder ? "already used at " + holder.at() : "taken";
        return name.at().error("the name \"" + name.value() + "\" is " + how + "; choose another");
    }

    /** It follows only the rules read so far, so the error goes to the rule that completes the cycle. */
    private void checkCycle(CompiledRule rule, String name) {
        rule.parents().forEach(dependency -> dependedOn.add(dependency.value()));
        if (!dependedOn.contains(name)) {
            return;
        }
        for (Located<String> dependency : rule.parents()) {
            Set<String> seen = new HashSet<>();
            Deque<String> open = new ArrayDeque<>(List.of(dependency.value()));
            while (!open.isEmpty() && !seen.contains(name)) {
                String next = open.pop();
                CompiledRule other = monitors.get(next);
                if (seen.add(next) && other != null) {
                    other.parents().forEach(further -> open.push(further.value()));
                }
            }
            if (seen.contains(name)) {
                rule.problems.add(dependency
                        .at()
                        .error(name + " depends on " + dependency.value()
                                + ", which leads back to it, so they could mute each other; remove one link"));
            }
        }
    }

    private void checkKeys(CompiledRule rule, DependencyReader.Written written) {
        Lifecycle.Dependency dependency = written.dependency();
        CompiledRule parent = monitors.get(written.monitor().value());
        if (dependency == null || parent == null) {
            return;
        }
        Place at = written.monitor().at();
        List<String> names = parent.keyNames;
        if (names == null) {
            // The rows of a query will give it keys, by names that are not known yet.
            if (!parent.families.isEmpty()
                    && List.of().equals(rule.keyNames)
                    && !dependency.links(List.of("NAME"), List.of())) {
                rule.problems.add(at.warning(unlinked(dependency, "NAME")));
            }
            return;
        }
        for (String name : dependency.key().names()) {
            if (names.stream().noneMatch(name::equalsIgnoreCase)) {
                rule.problems.add(at.warning(dependency.monitor() + " mutes nothing here, since it has no key named "
                        + name + (names.isEmpty() ? "; remove \"key\"" : "; it has " + String.join(", ", names))));
            }
        }
        if (rule.keyNames != null && !dependency.links(names, rule.keyNames)) {
            rule.problems.add(at.warning(unlinked(dependency, names.get(0))));
        }
    }

    private static String unlinked(Lifecycle.Dependency dependency, String keyName) {
        return "%1$s mutes nothing here, since this monitor shares none of its key names; name the key, as in {monitor: %1$s, key: {%2$s: VALUE}}, or take them all with key: any"
                .formatted(dependency.monitor(), keyName);
    }

    private void checkReport(CompiledRule rule) {
        Located<String> name = rule.reportsOn;
        Report report = rule.report;
        CompiledRule monitor = name == null ? null : monitors.get(name.value());
        if (name == null || report == null || monitor == null) {
            return;
        }
        ReadContext context = new ReadContext(rule.problems);
        if (!rule.mayRead(monitor)) {
            context.error(name.at(), name.value() + " is not this team's monitor, so its SLO cannot be reported here");
            return;
        }
        if (!monitor.hasSlo && monitor.isSound()) {
            context.error(name.at(), name.value() + " has no \"slo\" under \"what\"; name a monitor that has");
        }
        context.check(
                name.at(),
                () -> new Audience(config.destinations(), monitor.sources)
                        .check(
                                report.who().stream()
                                        .map(who -> new Located<>(who, name.at()))
                                        .toList(),
                                context));
    }
}
