package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.replay.Subset;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A rule file from the console's editor, as a change to the rules in force. It is checked against the files of every
 * team, as it would be when it is saved, but only what concerns the draft itself is given out.
 */
public final class RuleDraft {
    private static final String NEW_FILE = "draft.yaml";
    private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_. -]+");

    private final Engine engine;
    private final MonitorIndex visible;
    private final String file;
    private final String yaml;

    private RuleDraft(Engine engine, MonitorIndex visible, String file, String yaml) {
        this.engine = engine;
        this.visible = visible;
        this.file = file;
        this.yaml = yaml;
    }

    /**
     * @param file the one that the draft replaces, which decides its rights; empty for a new file
     * @param team whose rights a new file has; empty for the operator's, or for those of a member's first team
     */
    public static RuleDraft of(Engine engine, Caller caller, String file, String team, String yaml) {
        Views views = Views.of(engine, caller);
        String path = views.ruleFile(file).isPresent() ? file : newFile(views.visibility(), team);
        return new RuleDraft(engine, views.monitors(), path, yaml);
    }

    private static String newFile(Visibility visibility, String team) {
        if (team.isEmpty() && visibility.caller().seesAll()) {
            return NEW_FILE;
        }
        return visibility.teams().stream()
                .map(Team::name)
                .filter(name -> team.isEmpty() || name.equals(team))
                .findFirst()
                .map(owner -> owner + "/" + NEW_FILE)
                .orElseThrow(() -> Refusal.forbidden("you are not in the team " + team));
    }

    public int length() {
        return yaml.length();
    }

    /** The draft's own monitors and mistakes. */
    public Loaded read(RuleReader reader) {
        Map<String, String> before = relatedFiles();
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

    /** A draft is checked at each pause in typing, so the files that cannot affect it are not read. */
    private Map<String, String> relatedFiles() {
        Map<String, String> files = new HashMap<>(engine.store().state().rules().texts());
        Set<String> words = BETWEEN_NAMES
                .splitAsStream(yaml)
                .map(word -> word.replaceFirst("^[- ]+", "").strip())
                .collect(Collectors.toSet());
        if (files.getOrDefault(file, "").contains("templates")
                || words.contains("depends_on")
                || words.contains("reports")) {
            return files;
        }
        MonitorIndex all = engine.inForce().monitorIndex();
        Set<String> named = words.stream()
                .flatMap(word -> all.named(word).stream().limit(1))
                .map(monitor -> monitor.origin().file())
                .collect(Collectors.toSet());
        boolean usesTemplates = words.contains("use") || words.contains("templates");
        files.entrySet()
                .removeIf(other -> !other.getKey().equals(file)
                        && !named.contains(other.getKey())
                        && !(usesTemplates && other.getValue().contains("templates")));
        return files;
    }

    /** The monitors in force that the caller sees. */
    public MonitorIndex inForce() {
        return visible;
    }

    /** Those of {@link #inForce} that the draft would replace. */
    public List<Monitor> replaced() {
        return visible.all().stream().filter(this::isInFile).toList();
    }

    /** What {@link #inForce} would be with the draft's own monitors. */
    public MonitorIndex inForceWith(List<Monitor> own) {
        Stream<Monitor> others = visible.all().stream().filter(monitor -> !isInFile(monitor));
        return new MonitorIndex(Stream.concat(own.stream(), others).toList(), visible.lineage());
    }

    private boolean isInFile(Monitor monitor) {
        return monitor.origin().file().equals(file);
    }
}
