package dev.belfry.engine.interfaces.cli.frame;

import dev.belfry.engine.alerting.replay.Subset;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.yaml.Spelling;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Picks monitors and sources by the names that a person typed. */
public final class Selection {
    public static final String MONITORS = "Monitors, by name, glob or rule file. Default: all.";

    private Selection() {}

    /** The monitors and families that any name, glob or file stands for; all of them if there is none. */
    public static RuleSet monitors(Context context, RuleSet rules, List<String> typed) {
        if (typed.isEmpty()) {
            return rules;
        }
        Map<String, Origin> origins = new TreeMap<>();
        rules.monitors().forEach(monitor -> origins.put(monitor.name(), monitor.origin()));
        rules.families().forEach(family -> origins.put(family.name(), family.origin()));
        Set<String> chosen = new HashSet<>();
        for (String one : typed) {
            List<String> meant = origins.entrySet().stream()
                    .filter(rule -> Globs.matches(one, rule.getKey())
                            || isFile(context, one, rule.getValue().file()))
                    .map(Map.Entry::getKey)
                    .toList();
            if (meant.isEmpty()) {
                throw CommandException.badUsage(
                        one.matches(".*\\.ya?ml")
                                ? one + " is not a rule file with monitors in "
                                        + Context.shown(context.config().rules())
                                : Spelling.unknown("monitor", one, origins.keySet()));
            }
            chosen.addAll(meant);
        }
        return Subset.of(rules, chosen::contains);
    }

    /** The instances of the monitors that a name or glob matches. Those that cannot be made go to the failures. */
    public static List<Monitor> instances(Context context, RuleSet rules, String glob, List<String> failures) {
        Instances instances = Instances.of(monitors(context, rules, List.of(glob)), context.sources());
        instances.faults().forEach(fault -> failures.add(fault.toString()));
        return instances.monitors();
    }

    /** Whether what was typed is the path, or the end of the path, of a file of the rules folder. */
    public static boolean isFile(Context context, String typed, String file) {
        Path full = context.config().rules().resolve(file).toAbsolutePath().normalize();
        return typed.contains(".") && full.endsWith(Path.of(typed).normalize());
    }

    /** The sources that rules may read and a name or glob matches. Without a glob there must be just one source. */
    public static List<String> sources(Context context, @Nullable String glob) {
        List<String> readable = context.config().readableSources().stream()
                .map(SourceConfig::name)
                .sorted()
                .toList();
        List<String> chosen = readable.stream()
                .filter(name -> glob == null || Globs.matches(glob, name))
                .toList();
        if (readable.isEmpty()) {
            throw CommandException.badUsage("there is no source to read; add one under \"sources\"");
        } else if (glob != null && chosen.isEmpty()) {
            throw CommandException.badUsage(Spelling.unknown("source", glob, readable));
        }
        return glob == null ? List.of(only(chosen)) : chosen;
    }

    public static String source(Context context, @Nullable String glob) {
        return only(sources(context, glob));
    }

    private static String only(List<String> sources) {
        if (sources.size() > 1) {
            throw CommandException.badUsage("choose a source with --source: " + String.join(", ", sources));
        }
        return sources.get(0);
    }
}
