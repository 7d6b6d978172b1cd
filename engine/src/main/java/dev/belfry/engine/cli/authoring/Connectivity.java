package dev.belfry.engine.cli.authoring;

import dev.belfry.engine.cli.frame.Context;
import dev.belfry.engine.evaluate.OneRun;
import dev.belfry.engine.source.SourceException;
import dev.belfry.engine.support.SideBySide;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.model.RuleSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the sources have to say against a rule set that is valid offline. */
final class Connectivity {
    private Connectivity() {}

    /** A source that cannot be reached is one problem, however many monitors it has. */
    static List<Problem> problems(Context context, RuleSet rules) {
        Map<String, Problem> dead = new TreeMap<>();
        SideBySide.map(context.config().sources().keySet(), name -> Map.entry(name, login(context, name)))
                .forEach(login -> login.getValue().ifPresent(problem -> dead.put(login.getKey(), problem)));
        RuleSet reachable = new RuleSet(
                rules.monitors().stream()
                        .filter(monitor -> !dead.containsKey(monitor.source()))
                        .toList(),
                rules.families().stream()
                        .filter(family -> !dead.containsKey(family.source()))
                        .toList(),
                List.of());
        Stream<Problem> refused =
                OneRun.verify(
                                reachable,
                                context.sources(),
                                context.javaPredicates(),
                                context.clock().instant())
                        .stream()
                        .map(fault -> Problem.error(
                                Context.shown(context.config()
                                        .rules()
                                        .resolve(fault.origin().file())),
                                fault.origin().line(),
                                1,
                                fault.toString()));
        return Stream.concat(dead.values().stream(), refused).toList();
    }

    private static Optional<Problem> login(Context context, String source) {
        try {
            context.sources().get(source).query("select 1", 1, row -> {});
            return Optional.empty();
        } catch (SourceException | ProblemsException e) {
            return Optional.of(
                    Problem.error(context.configFile().toString(), 1, 1, "source " + source + ": " + e.getMessage()));
        }
    }
}
