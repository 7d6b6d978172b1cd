package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.Liveness;
import dev.belfry.engine.querying.evaluate.Instances.Unevaluated;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.learned.Snapshots;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.watch.Watcher;
import dev.belfry.engine.support.SideBySide;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.RuleSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Monitors, evaluated once with no memory. Sources run side by side. */
public record OneRun(List<Evaluation.Judged> judged, List<Unevaluated> faults) {

    private static OneRun of(RuleSet rules, Sources sources, JavaPredicates java, Instant at) {
        return of(rules, sources, java, at, Liveness.present(at), Snapshots.inMemory());
    }

    public static OneRun of(
            RuleSet rules, Sources sources, JavaPredicates java, Instant at, Liveness liveness, Snapshots snapshots) {
        Instances instances = Instances.of(rules, sources);
        Evaluator evaluator = new Evaluator(
                new Readings(
                        sources, Readers.of(java).with(snapshots).with(Watcher.once(sources)), Statement.Runner.REAL),
                unused -> liveness);
        OneRun run = new OneRun(new ArrayList<>(), new ArrayList<>(instances.faults()));
        Map<String, List<Monitor>> bySource = instances.monitors().stream()
                .collect(Collectors.groupingBy(Monitor::source, TreeMap::new, Collectors.toList()));
        SideBySide.map(bySource.values(), due -> evaluator.evaluate(due, at, id -> Memory.EMPTY))
                .forEach(evaluations -> evaluations.forEach(run::add));
        return run;
    }

    /** The faults of one run, and those in {@code show} and {@code explain}, which only a breach reads and which never fail one. */
    public static List<Unevaluated> verify(RuleSet rules, Sources sources, JavaPredicates java, Instant at) {
        OneRun run = of(rules, sources, java, at);
        List<Monitor> showing = run.judged().stream()
                .map(Evaluation.Judged::monitor)
                .filter(monitor -> !readOnBreach(monitor).isEmpty())
                .map(OneRun::readingShow)
                .toList();
        OneRun shown = of(new RuleSet(showing, List.of(), List.of()), sources, java, at);
        return Stream.concat(run.faults().stream(), shown.faults().stream()).toList();
    }

    private static List<Named> readOnBreach(Monitor monitor) {
        return Stream.concat(monitor.wording().show().stream(), monitor.wording().explain().stream())
                .toList();
    }

    private static Monitor readingShow(Monitor monitor) {
        String mention = readOnBreach(monitor).stream()
                .map(shown -> "(" + shown.sql() + ") IS NULL")
                .collect(Collectors.joining(" OR "));
        return monitor.with(monitor.which(), new SqlPredicate(mention, Duration.ofMinutes(1), false));
    }

    private void add(Evaluation evaluation) {
        if (evaluation instanceof Evaluation.Judged result) {
            judged.add(result);
        } else if (evaluation instanceof Evaluation.Failed failed) {
            faults.add(new Unevaluated(
                    failed.monitor().id(), failed.monitor().origin(), failed.sourceDown(), failed.cause()));
        }
    }
}
