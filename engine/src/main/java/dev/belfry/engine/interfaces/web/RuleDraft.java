package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.replay.Subset;
import dev.belfry.engine.interfaces.web.page.EditorPage;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rules from the editor, as a change to those in force.
 *
 * @param file what they are read as, which decides what they may use and which rules they replace
 */
record RuleDraft(String file, String yaml, Views views) {
    private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_. -]+");

    /**
     * @param file empty for a new one
     * @param team of a new file; empty for the operator, or for a member's first team
     */
    static RuleDraft of(Views views, String file, String team, String yaml) {
        Visibility visibility = views.visibility();
        if (views.ruleFile(file).isPresent()) {
            return new RuleDraft(file, yaml, views);
        }
        if (team.isEmpty() && visibility.caller().seesAll()) {
            return new RuleDraft(EditorPage.NEW_FILE, yaml, views);
        }
        String owner = visibility.teams().stream()
                .map(Team::name)
                .filter(name -> team.isEmpty() || name.equals(team))
                .findFirst()
                .orElseThrow(() -> Refusal.forbidden("you are not in the team " + team));
        return new RuleDraft(owner + "/" + EditorPage.NEW_FILE, yaml, views);
    }

    /** The draft's own monitors and mistakes. It is checked at each pause in typing, so only the files that bear on it are read. */
    Loaded read(RuleReader reader) {
        Set<String> words = BETWEEN_NAMES
                .splitAsStream(yaml)
                .map(word -> word.replaceFirst("^[- ]+", "").strip())
                .collect(Collectors.toSet());
        MonitorIndex running = views.monitors();
        Set<String> named = new HashSet<>(Set.of(file));
        words.forEach(word -> running.named(word).stream()
                .limit(1)
                .forEach(monitor -> named.add(monitor.origin().file())));
        Map<String, String> before = views.ruleFilesInReach();
        if (!before.getOrDefault(file, "").contains("templates")) {
            boolean usesTemplates = words.contains("use") || words.contains("templates");
            boolean hasParents = words.contains("depends_on") || words.contains("reports");
            before.entrySet()
                    .removeIf(other -> !hasParents
                            && !named.contains(other.getKey())
                            && !(usesTemplates && other.getValue().contains("templates")));
        }
        Map<String, String> after = new HashMap<>(before);
        after.put(file, yaml);
        Loaded loaded = reader.read(RuleFiles.of(after), before);
        Set<String> own = Subset.each(
                        loaded.rules(),
                        monitor -> Map.entry(monitor.name(), monitor.origin()),
                        family -> Map.entry(family.name(), family.origin()))
                .filter(rule -> rule.getValue().file().equals(file))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return new Loaded(
                Subset.of(loaded.rules(), own::contains),
                loaded.problems().stream()
                        .filter(problem -> problem.file().equals(file))
                        .toList(),
                Map.of());
    }

    /** The monitors in force that the draft would replace. */
    List<Monitor> replaced() {
        return views.monitors().all().stream()
                .filter(monitor -> monitor.origin().file().equals(file))
                .toList();
    }

    /** The monitors that would be in force, given the draft's own. */
    MonitorIndex inForceWith(List<Monitor> own) {
        MonitorIndex running = views.monitors();
        return new MonitorIndex(
                Stream.concat(
                                own.stream(),
                                running.all().stream()
                                        .filter(monitor ->
                                                !monitor.origin().file().equals(file)))
                        .toList(),
                running.lineage());
    }
}
