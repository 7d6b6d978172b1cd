package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.RowPath;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Words what is wrong with the rule files, for {@code belfry:rule-file-broken}. */
public record BrokenFiles(State state, LiveRules rules) {
    private static final int MOST_NAMES = 5;

    /** An edit above a mistake moves it, and does not make it another. */
    private static final Pattern POSITION = Pattern.compile(":\\d+:\\d+");

    public Map<Key, Fault.Finding> findings() {
        State.Rules files = state.rules();
        Map<String, Set<String>> stopped = files.errors().isEmpty() ? Map.of() : stoppedByFile();
        Map<Key, Fault.Finding> findings = new LinkedHashMap<>();
        files.errors().forEach((file, errors) -> {
            List<String> lines = errors.lines().toList();
            String lead =
                    lead(file, files.texts().containsKey(file), List.copyOf(stopped.getOrDefault(file, Set.of())));
            findings.put(
                    Fault.of(rules.config().ownerOf(file), Key.of("file", file)),
                    new Fault.Finding(
                            lead + Words.firstOf(lines.get(0), lines.size()),
                            lines.stream()
                                    .map(line -> POSITION.matcher(line).replaceAll(""))
                                    .distinct()
                                    .toList()));
        });
        return findings;
    }

    /** A last good version no longer loads if Belfry was started with a configuration that does not suit it. */
    private Map<String, Set<String>> stoppedByFile() {
        ActiveRules activeRules = rules.current();
        Map<String, Set<String>> stopped = new HashMap<>();
        state.alertState().runs().all().forEach((id, run) -> {
            if (!activeRules.hasRule(id.name())) {
                stopped.computeIfAbsent(run.file(), file -> new TreeSet<>()).add(id.name());
            }
        });
        return stopped;
    }

    private static String lead(String file, boolean hasLastGood, List<String> stopped) {
        if (!stopped.isEmpty()) {
            return Words.listed(stopped, MOST_NAMES) + (stopped.size() == 1 ? " is" : " are") + " not running: ";
        } else if (RowPath.isRow(file)) {
            return hasLastGood ? "a row is broken, and its last good version stays in force: " : "";
        }
        return hasLastGood
                ? "a rule file is broken, and its last good version stays in force: "
                : "rules cannot be loaded: ";
    }
}
