package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.history.AuditEntry;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.model.RuleSet;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says for the audit trail how the rules in force have changed, and whose they are. */
record RuleChanges(Config config, Instant now) {
    private static final int MOST_NAMES = 5;

    /** @param formerRules null if they are not at hand, and then no monitors are named */
    List<AuditEntry> between(State.Rules before, @Nullable RuleSet formerRules, State.Rules after, RuleSet rules) {
        Set<String> files = new TreeSet<>(before.texts().keySet());
        files.addAll(after.texts().keySet());
        files.removeIf(
                file -> Objects.equals(before.texts().get(file), after.texts().get(file)));
        Map<String, Set<String>> names =
                formerRules == null || files.isEmpty() ? Map.of() : changedNames(formerRules, rules, files);
        List<AuditEntry> entries = new ArrayList<>();
        for (String file : files) {
            String action = !before.texts().containsKey(file)
                    ? "added"
                    : after.texts().containsKey(file) ? "changed" : "removed";
            List<String> changed = List.copyOf(names.getOrDefault(file, Set.of()));
            entries.add(entry(
                    file,
                    action,
                    changed.isEmpty() || RowPath.isRow(file) ? "" : " (" + Words.listed(changed, MOST_NAMES) + ")"));
        }
        after.errors().keySet().stream()
                .filter(file -> !before.errors().containsKey(file))
                .forEach(file -> entries.add(entry(file, "broke", "")));
        return entries;
    }

    private AuditEntry entry(String file, String action, String detail) {
        String team = config.ownerOf(file);
        return new AuditEntry(
                now,
                team == null ? "the operator" : "the team " + team,
                RowPath.isRow(file) ? "a rule table" : "the rules folder" + accountOf(file),
                action,
                (file.isEmpty() ? "the rules folder" : RowPath.shown(file)) + detail,
                team == null ? Set.of() : Set.of(team));
    }

    /** The system account that owns the file, which is the nearest that a file comes to naming who wrote it. */
    private String accountOf(String file) {
        try {
            return ", in a file of "
                    + Files.getOwner(config.rules().resolve(file)).getName();
        } catch (IOException removed) {
            return "";
        }
    }

    /** By file, the rules whose own YAML is not the same in both. */
    private static Map<String, Set<String>> changedNames(RuleSet one, RuleSet other, Set<String> files) {
        Set<Written> former = written(one, files);
        Set<Written> present = written(other, files);
        return Stream.concat(former.stream(), present.stream())
                .filter(rule -> !former.contains(rule) || !present.contains(rule))
                .collect(Collectors.groupingBy(
                        Written::file, Collectors.mapping(Written::name, Collectors.toCollection(TreeSet::new))));
    }

    private record Written(String file, String name, String yaml) {
        Written(String name, Origin origin) {
            this(origin.file(), name, origin.yaml());
        }
    }

    private static Set<Written> written(RuleSet rules, Set<String> files) {
        return Stream.of(
                        rules.monitors().stream().map(monitor -> new Written(monitor.name(), monitor.origin())),
                        rules.families().stream().map(family -> new Written(family.name(), family.origin())),
                        rules.reports().stream().map(report -> new Written(report.name(), report.origin())))
                .flatMap(all -> all)
                .filter(rule -> files.contains(rule.file()))
                .collect(Collectors.toSet());
    }
}
