package dev.belfry.rules.read;

import static dev.belfry.rules.read.CompiledRule.OPERATOR;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.rule.Timing;
import dev.belfry.rules.read.template.Template;
import dev.belfry.rules.read.template.Templates;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.Spelling;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One load of a rules folder. It sets aside each changed file that has an error, in favour of its last good text, and
 * tries again until nothing more is set aside.
 */
final class FolderLoad {

    private final Config config;
    private final JavaPredicates java;
    private final Timing timing;
    private final Map<String, String> lastGood;
    private final Map<String, RuleFile> chosen = new TreeMap<>();
    private final Set<Problem> problems = new LinkedHashSet<>();
    private final Map<String, Set<String>> formerNames = new HashMap<>();
    private final Set<String> namesSetAside = new HashSet<>();

    FolderLoad(Config config, JavaPredicates java, RuleFiles files, Map<String, String> lastGood) {
        this.config = config;
        this.java = java;
        this.timing = new Timing(config.timezone());
        this.lastGood = lastGood;
        problems.addAll(files.unreadable().values());
        List.copyOf(files.rules().entrySet()).parallelStream()
                .map(file -> new RuleFile(file.getKey(), file.getValue()))
                .forEachOrdered(file -> chosen.put(file.path, file));
        lastGood.forEach((path, good) -> {
            String text = files.rules().get(path);
            boolean halfWritten = text != null && text.isBlank() && !good.isBlank();
            if (halfWritten) {
                problems.add(
                        Place.startOf(path)
                                .error(
                                        "the file is empty, as if half-written; to drop its rules, delete it or write monitors: []"));
            }
            if (halfWritten || (text == null && files.hides(path))) {
                chosen.put(path, new RuleFile(path, good));
            }
        });
    }

    /** A file outside the teams' folders has the operator's rights, which a mistyped folder must not get unnoticed. */
    private void warnOfMistypedFolders() {
        Set<String> teamsWithoutFiles = new HashSet<>(config.teams().keySet());
        chosen.values().forEach(file -> teamsWithoutFiles.remove(ownerOf(file)));
        for (String path : chosen.keySet()) {
            if (path.contains("/") && config.teamOf(path) == null && !RowPath.isRow(path)) {
                Spelling.closest(path.substring(0, path.indexOf('/')), teamsWithoutFiles)
                        .map(team ->
                                "this file has the operator's rights, because its folder is not named after a team; if it belongs to "
                                        + team + ", rename the folder to \"" + team + "\"")
                        .ifPresent(text -> problems.add(Place.startOf(path).warning(text)));
            }
        }
    }

    Loaded run() {
        warnOfMistypedFolders();
        while (true) {
            Map<RuleFile, List<CompiledRule>> rules = compile();
            List<CompiledRule> all =
                    rules.values().stream().flatMap(List::stream).toList();
            CrossChecks links = new CrossChecks(config, all, this::hadName);
            links.check();
            checkJava(all);
            List<RuleFile> broken = broken(rules);
            if (!broken.isEmpty()) {
                broken.forEach(file -> setAside(file, rules.getOrDefault(file, List.of())));
                Set<String> paths = broken.stream().map(file -> file.path).collect(Collectors.toSet());
                links.dangling(namesSetAside).stream()
                        .filter(problem -> paths.contains(problem.file()))
                        .map(this::unlessInATable)
                        .forEach(problems::add);
                continue;
            }
            rules.forEach(this::report);
            if (!restoreTemplates(all)) {
                links.dangling(namesSetAside).forEach(problem -> problems.add(unlessInATable(problem)));
                return loaded(all);
            }
        }
    }

    /**
     * Unchanged files come first and rule tables last, so that an error between two files is reported on the later one.
     */
    private Map<RuleFile, List<CompiledRule>> compile() {
        List<RuleFile> files = chosen.values().stream()
                .sorted(Comparator.comparing(this::isChanged).thenComparing(file -> RowPath.isRow(file.path)))
                .toList();
        Map<String, Map<String, Template>> templates = new HashMap<>();
        files.stream()
                .collect(Collectors.groupingBy(this::ownerOf))
                .forEach((owner, own) -> templates.put(owner, templatesOf(own)));
        var total = new AtomicInteger();
        Map<RuleFile, List<CompiledRule>> rules = compile(files.parallelStream(), templates, total);
        if (total.get() <= RuleCompiler.MAX_MONITORS) {
            return rules;
        }
        // Which files are past the limit must follow from their order, and not from the timing of threads.
        rules.clear();
        return compile(files.stream(), templates, new AtomicInteger());
    }

    private Map<RuleFile, List<CompiledRule>> compile(
            Stream<RuleFile> files, Map<String, Map<String, Template>> templatesByOwner, AtomicInteger total) {
        Map<RuleFile, List<CompiledRule>> rules = new LinkedHashMap<>();
        files.map(file -> {
                    var templates = new Templates(
                            templatesByOwner.getOrDefault(ownerOf(file), Map.of()),
                            templatesByOwner.getOrDefault(OPERATOR, Map.of()));
                    var compiler = new RuleCompiler(config.forAuthor(config.teamOf(file.path)), java, timing);
                    return Map.entry(file, compiler.compile(file, templates, total));
                })
                .forEachOrdered(compiled -> rules.put(compiled.getKey(), compiled.getValue()));
        return rules;
    }

    private String ownerOf(RuleFile file) {
        return Objects.requireNonNullElse(config.ownerOf(file.path), OPERATOR);
    }

    /** Whether the rule's file had a rule of this name when it last loaded. */
    private boolean hadName(Located<String> name) {
        return formerNames
                .computeIfAbsent(name.at().file(), path -> new RuleFile(path, lastGood.getOrDefault(path, "")).names())
                .contains(name.value());
    }

    private static Map<String, Template> templatesOf(List<RuleFile> files) {
        Map<String, Template> templates = new TreeMap<>();
        for (RuleFile file : files) {
            for (Template template : file.templates) {
                Located<String> name = template.name();
                Template first = templates.putIfAbsent(name.value(), template);
                if (first != null) {
                    file.problems.add(name.at()
                            .error("the template \"" + name.value() + "\" is already defined at "
                                    + first.name().at() + "; choose another name"));
                }
            }
        }
        return templates;
    }

    private void checkJava(List<CompiledRule> rules) {
        Map<JavaCode, String> refused = java.check(rules.stream()
                .flatMap(rule -> rule.java.stream())
                .map(Located::value)
                .toList());
        for (CompiledRule rule : rules) {
            rule.java.forEach(code -> Optional.ofNullable(refused.get(code.value()))
                    .ifPresent(cause -> rule.problems.add(code.at().error(cause))));
        }
    }

    /**
     * Files with errors outside their rules are set aside first, since those may be the cause of errors in other files.
     */
    private List<RuleFile> broken(Map<RuleFile, List<CompiledRule>> rules) {
        List<RuleFile> changed = rules.keySet().stream().filter(this::isChanged).toList();
        List<RuleFile> malformed =
                changed.stream().filter(file -> !file.problems.isEmpty()).toList();
        return malformed.isEmpty()
                ? changed.stream()
                        .filter(file ->
                                !rules.getOrDefault(file, List.of()).stream().allMatch(CompiledRule::isSound))
                        .toList()
                : malformed;
    }

    private void setAside(RuleFile file, List<CompiledRule> rules) {
        report(file, rules);
        rules.forEach(rule -> Optional.ofNullable(rule.name).ifPresent(name -> namesSetAside.add(name.value())));
        chosen.compute(
                file.path, (path, same) -> lastGood.containsKey(path) ? new RuleFile(path, lastGood.get(path)) : null);
    }

    private void report(RuleFile file, List<CompiledRule> rules) {
        problems.addAll(file.problems);
        rules.forEach(rule -> problems.addAll(rule.problems));
    }

    /** A change to a template, or its deletion, must not take down the unchanged monitors that use it. */
    private boolean restoreTemplates(List<CompiledRule> rules) {
        Map<String, Set<String>> needed = new HashMap<>();
        for (CompiledRule rule : rules) {
            if (!rule.isSound() && rule.template != null) {
                needed.computeIfAbsent(rule.template, unused -> new HashSet<>(Set.of(OPERATOR)))
                        .add(rule.owner());
            }
        }
        if (needed.isEmpty()) {
            return false;
        }
        List<RuleFile> before = lastGood.entrySet().stream()
                .filter(good -> !chosen.containsKey(good.getKey()) || isChanged(chosen.get(good.getKey())))
                .map(good -> new RuleFile(good.getKey(), good.getValue()))
                .filter(file -> file.templates.stream()
                        .anyMatch(
                                template -> needed.getOrDefault(template.name().value(), Set.of())
                                        .contains(ownerOf(file))))
                .toList();
        for (RuleFile file : before) {
            problems.add(Place.startOf(file.path)
                    .error("this change breaks monitors that use the file's templates; change them too"));
            chosen.put(file.path, file);
        }
        return !before.isEmpty();
    }

    /** While no rule table has been read, a monitor that seems not to exist may be a row of one. */
    private Problem unlessInATable(Problem unknownMonitor) {
        if (config.ruleTables().isEmpty() || chosen.keySet().stream().anyMatch(RowPath::isRow)) {
            return unknownMonitor;
        }
        return new Place(unknownMonitor.file(), unknownMonitor.line(), unknownMonitor.column())
                .warning(unknownMonitor.cause() + " (unless it is in a rule table, which `check --connect` reads)");
    }

    private boolean isChanged(RuleFile file) {
        return !file.text.equals(lastGood.get(file.path));
    }

    /** A last good text has errors only if the configuration changed under it. Its sound rules still run. */
    private Loaded loaded(List<CompiledRule> all) {
        List<CompiledRule> sound = all.stream()
                .filter(CompiledRule::isSound)
                .sorted(Comparator.comparing(
                        rule -> rule.name == null ? "" : rule.name.at().file()))
                .toList();
        RuleSet rules = new RuleSet(
                sound.stream().flatMap(rule -> rule.monitors.stream()).toList(),
                sound.stream().flatMap(rule -> rule.families.stream()).toList(),
                sound.stream().flatMap(rule -> Stream.ofNullable(rule.report)).toList(),
                sound.stream().flatMap(rule -> Stream.ofNullable(rule.disabled)).toList());
        Map<String, String> accepted = new TreeMap<>();
        chosen.forEach((path, file) -> accepted.put(path, file.text));
        return new Loaded(rules, Problem.inOrder(problems), Collections.unmodifiableMap(accepted));
    }
}
