package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.replay.Replay;
import dev.belfry.engine.alerting.replay.ReplayErrors;
import dev.belfry.engine.alerting.replay.ReplayTimes;
import dev.belfry.engine.alerting.replay.ruletest.RuleTest.Probe;
import dev.belfry.engine.querying.criteria.Liveness;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.explain.BreachingKey;
import dev.belfry.engine.querying.explain.Explainer;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.learned.Snapshots;
import dev.belfry.engine.querying.plan.policy.ReadAhead;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.querying.watch.InMemoryWatchStore;
import dev.belfry.engine.querying.watch.WatchNeed;
import dev.belfry.engine.querying.watch.Watcher;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** One run of one rule test. */
final class TestRun implements Replay.Judge {
    private final RuleTest test;
    private final List<Monitor> monitors;
    private final Sources sources;
    private final JavaPredicates java;
    private final Consumer<String> tableRead;
    private final Transcript transcript;
    private final Replay replay;
    private final Watcher watcher;
    private final Map<Instant, Evaluator> evaluators = new HashMap<>();
    private final Map<MonitorId, Evaluation> latest = new LinkedHashMap<>();
    private final Map<MonitorId, Instant> evaluatedAt = new HashMap<>();
    private final Snapshots snapshots = Snapshots.inMemory();

    TestRun(
            RuleTest test,
            Config config,
            MonitorIndex monitors,
            Sources sources,
            JavaPredicates java,
            Consumer<String> tableRead) {
        this.test = test;
        this.monitors = List.copyOf(monitors.all());
        this.sources = sources;
        this.java = java;
        this.tableRead = tableRead;
        this.transcript = new Transcript(test);
        this.replay = new Replay(config, monitors, test.from(), this, transcript::add);
        this.watcher = new Watcher(this::catalog, new InMemoryWatchStore(true), replay.alertState()::acknowledged);
    }

    /**
     * @return the differences between what was expected and what happened
     * @throws SourceException if an evaluation fails, and the test expects none to
     */
    List<String> run() {
        List<String> differences = new ArrayList<>();
        replay.act(machine -> test.silences().forEach(machine::silence));
        Set<Instant> stops = new TreeSet<>(List.of(test.to()));
        test.probes().forEach(probe -> stops.add(probe.at()));
        test.acknowledgements().forEach(step -> stops.add(step.at()));
        for (Instant stop : stops) {
            replay.advanceTo(stop);
            test.probes().stream()
                    .filter(probe -> probe.at().equals(stop))
                    .forEach(probe -> differences.addAll(check(probe)));
            test.acknowledgements().stream()
                    .filter(step -> step.at().equals(stop))
                    .forEach(step -> replay.act(machine -> {
                        if (machine.acknowledge(step.selector(), "the test").isEmpty()) {
                            differences.add("line " + step.place().line() + ": at "
                                    + ReplayTimes.relative(stop, test.from()) + " there is no alert to acknowledge");
                        }
                    }));
        }
        List<String> unmet = transcript.differences();
        differences.addAll(unmet);
        if (!unmet.isEmpty() && transcript.isEmpty()) {
            differences.addAll(ExpectationCheck.atTheEnd(latest.values()));
            monitors.stream()
                    .filter(monitor -> monitor.schedule().latest(test.to()).isBefore(test.to()))
                    .findFirst()
                    .ifPresent(monitor -> differences.add("the test ends at %s, and %s next runs at %s"
                            .formatted(
                                    ReplayTimes.relative(test.to(), test.from()),
                                    monitor.name(),
                                    ReplayTimes.relative(monitor.schedule().next(test.to()), test.from()))));
        }
        return differences;
    }

    /** Between its scheduled runs, a monitor is evaluated for the probe alone. */
    private List<String> check(Probe probe) {
        replay.evaluate(monitors.stream()
                .filter(monitor -> !probe.at().equals(evaluatedAt.get(monitor.id())))
                .toList());
        return ExpectationCheck.differences(probe, latest.values(), test.from());
    }

    /** With the evaluator of the instant that was just judged, which is the only one that is kept. */
    @Override
    public List<Explainer.Explanation> explain(List<BreachingKey> opening) {
        return evaluators.values().stream()
                .flatMap(evaluator -> Explainer.explain(evaluator, opening).stream())
                .toList();
    }

    @Override
    public List<Evaluation> evaluate(List<Monitor> due, Instant at, Function<MonitorId, Memory> memory) {
        Map.Entry<Instant, Map<String, TestRows>> version =
                Objects.requireNonNull(test.tables().floorEntry(at));
        evaluators.keySet().retainAll(Set.of(version.getKey()));
        List<Evaluation> evaluations = evaluators
                .computeIfAbsent(version.getKey(), since -> evaluator(version.getValue(), since))
                .evaluate(due, at, memory);
        for (Evaluation evaluation : evaluations) {
            latest.put(evaluation.monitor().id(), evaluation);
            evaluatedAt.put(evaluation.monitor().id(), at);
            if (test.probes().stream().noneMatch(probe -> probe.status() == Verdict.Status.ERROR)) {
                requireJudged(evaluation);
            }
        }
        return evaluations;
    }

    private Evaluator evaluator(Map<String, TestRows> tables, Instant since) {
        Map<String, RowInliner> inlinings = new ConcurrentHashMap<>();
        Statement.Runner runner = (source, statement, eachRow) -> {
            RowInliner inlining = inlinings.computeIfAbsent(
                    source.name(),
                    name -> new RowInliner(source.dialect(), TestRows.on(name, tables, tableRead), tableRead));
            return source.query(inlining.into(statement.sql()), statement.maxRows(), eachRow);
        };
        // A step may add rows from before its own time, which are late as they would be for the daemon.
        Instant changedAt = test.tables().size() > 1 ? Collections.max(List.of(since, test.from())) : null;
        return new Evaluator(
                new Readings(
                        sources,
                        Readers.replaying(java, new ReadAhead(test.to(), monitors.size()))
                                .with(snapshots)
                                .with(watcher),
                        runner),
                at -> new Liveness(at, changedAt));
    }

    private TimelineCatalog catalog(WatchNeed need) {
        Map<String, TestRows> tables =
                Objects.requireNonNull(test.tables().floorEntry(need.at())).getValue();
        return new TimelineCatalog(
                TestRows.on(need.monitor().source(), tables, tableRead),
                need.at(),
                need.monitor().which(),
                tableRead);
    }

    private void requireJudged(Evaluation evaluation) {
        ReplayErrors.cause(evaluation).ifPresent(cause -> {
            boolean down = evaluation instanceof Evaluation.Failed failed && failed.sourceDown();
            throw new SourceException(
                    down ? SourceException.Kind.UNREACHABLE : SourceException.Kind.STATEMENT,
                    evaluation.monitor().id() + " failed at " + ReplayTimes.relative(evaluation.at(), test.from())
                            + ": " + cause);
        });
    }
}
