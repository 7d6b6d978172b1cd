package dev.belfry.engine.interfaces.cli.checking;

import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.SameFailures;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.querying.evaluate.OneRun;
import dev.belfry.engine.querying.evaluate.Prerequisites;
import dev.belfry.engine.querying.report.Reports;
import dev.belfry.engine.querying.report.Review;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.SideBySide;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.model.RuleSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The problems that {@code check --connect} finds by running valid rules on their sources. */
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
        List<Problem> problems = new ArrayList<>();
        SameFailures.once(OneRun.verify(reachable, context.sources(), context.javaPredicates(), context.now()))
                .forEach(fault -> problems.add(at(fault.origin(), fault.toString())));
        problems.addAll(ofNeeds(context, reachable));
        if (dead.isEmpty()) {
            problems.addAll(ofReports(context, rules));
        }
        return Stream.concat(
                        dead.values().stream(), Context.shown(context.config().rules(), problems).stream())
                .toList();
    }

    private static List<Problem> ofNeeds(Context context, RuleSet rules) {
        List<Problem> problems = new ArrayList<>();
        List<Monitor> all = Instances.of(rules, context.sources()).monitors();
        Lists.grouped(all, Monitor::source).forEach((source, monitors) -> {
            try {
                for (var unmet : Prerequisites.unmet(context.sources().get(source), monitors)) {
                    problems.add(at(unmet.monitors().get(0).origin(), unmet.message()));
                }
            } catch (SourceException e) {
                String cause = "the needs on " + source + " could not be tested: " + e.getMessage();
                problems.add(at(monitors.get(0).origin(), cause));
            }
        });
        return problems;
    }

    /** An SLO report reads only what its monitor has just read, and a review reads no source, so both are left empty. */
    private static List<Problem> ofReports(Context context, RuleSet rules) {
        Reports reports = new Reports(
                context.sources(), context.javaPredicates(), (team, from, to, zone) -> Review.empty(from, to));
        return rules.reports().stream()
                .flatMap(report -> reports.make(report, monitor -> List.of(), context.now()).failures().stream()
                        .map(cause -> at(report.origin(), report.name() + " on " + cause)))
                .toList();
    }

    private static Problem at(Origin origin, String cause) {
        return Problem.error(origin.file(), origin.line(), 1, cause);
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
