package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.store.DaemonSeries;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.learned.Snapshots;
import dev.belfry.engine.querying.plan.policy.ReadAhead;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Replays monitors over the rows that their tables hold now. */
public final class Backtest {
    private static final long MAX_INSTANTS = 5_000_000;

    private final Config config;
    private final Sources sources;
    private final JavaPredicates java;
    private final Map<String, Lineage> lineage;

    public Backtest(Config config, Sources sources, JavaPredicates java) {
        this(config, sources, java, Map.of());
    }

    /** @param lineage by source, for folding */
    public Backtest(Config config, Sources sources, JavaPredicates java, Map<String, Lineage> lineage) {
        this.lineage = lineage;
        this.config = config;
        this.sources = sources;
        this.java = java;
    }

    /**
     * Evaluates the scheduled instants from one instant to another, both included.
     *
     * @param parents monitors that may mute the others, and whose own alerts are left out
     * @param progress gets each instant as it is reached
     * @throws IllegalArgumentException if the span is backwards or too long
     */
    public Outcome run(
            List<Monitor> monitors, List<Monitor> parents, Instant from, Instant to, Consumer<Instant> progress) {
        return run(monitors, parents, from, to, progress, (at, evaluations) -> {});
    }

    /** The same, and the observer gets the evaluations of each instant. */
    public Outcome run(
            List<Monitor> monitors,
            List<Monitor> parents,
            Instant from,
            Instant to,
            Consumer<Instant> progress,
            BiConsumer<Instant, List<Evaluation>> observer) {
        List<Monitor> all = Stream.concat(monitors.stream(), parents.stream()).toList();
        Replay.requireWithin(MAX_INSTANTS, all.stream().map(Monitor::schedule), from, to);
        ReadAhead readAhead = new ReadAhead(to, all.size());
        Readers readers = Readers.replaying(java, readAhead).with(Snapshots.onlyFrom(new DaemonSeries(config.state())));
        Evaluator evaluator = new Evaluator(new Readings(sources, readers, Statement.Runner.REAL));
        List<String> names = monitors.stream().map(Monitor::name).distinct().toList();
        Tally tally = new Tally(Set.copyOf(names));
        Plot plot = new Plot(Set.copyOf(names), from, to);
        ReplayErrors errors = new ReplayErrors();
        Replay.Judge judge = (due, at, memory) -> {
            progress.accept(at);
            List<Evaluation> evaluations = evaluator.evaluate(
                    errors.worthTrying(due).stream()
                            .filter(monitor -> !monitor.what().readsCatalog())
                            .toList(),
                    at,
                    memory);
            evaluations.forEach(errors::note);
            evaluations.forEach(plot::add);
            observer.accept(at, evaluations);
            return evaluations;
        };
        new Replay(config, new MonitorIndex(all, lineage), from, judge, (at, effects) -> tally.add(effects))
                .advanceTo(to);
        Map<String, String> slow = new TreeMap<>(readAhead.readByInstant());
        errors.all().stream()
                .filter(Outcome.Trouble::abandoned)
                .forEach(trouble -> slow.remove(trouble.monitor().name()));
        return new Outcome(
                from,
                to,
                names,
                tally.incidents(),
                tally.messages(),
                plot.series(),
                errors.all(),
                caveats(all, from, to, slow));
    }

    private static List<String> caveats(List<Monitor> monitors, Instant from, Instant to, Map<String, String> slow) {
        Set<String> caveats = new LinkedHashSet<>();
        for (Monitor monitor : monitors) {
            if (monitor.schedule().latest(to).isBefore(from)) {
                caveats.add(monitor.name() + " is not scheduled to run in this span");
            } else if (monitor.what().per() != null && monitor.which().time() == null) {
                caveats.add(monitor.name() + " has no `time`, so only the snapshots that the daemon stored are judged");
            } else if (monitor.what().readsCatalog()) {
                caveats.add(monitor.name() + " is left out, since a catalog has no past; try it with `belfry test`");
            } else if (!monitor.what().hasPast()) {
                caveats.add(
                        monitor.name() + " reads no window of time, so every instant sees its rows as they are now");
            }
        }
        slow.forEach((name, why) ->
                caveats.add(name + " took a statement for each instant, in part or in whole, since " + why));
        return List.copyOf(caveats);
    }
}
