package dev.belfry.engine.querying.criteria.measure;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.Windows;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Judges the windows of the runs that were missed, if the present window does not reach back to the last run. */
record MissedWindows(MeasureWindow window, WatchedKeys watched) {
    private static final int MOST = 1_000;

    /**
     * The evaluations of the missed runs at which a breach began or ended, oldest first.
     *
     * @param found hears of each breach
     */
    Inquiry<List<Evaluation>> judge(BiConsumer<Key, Need.BreachingRuns> found) {
        EvaluationContext context = window.context();
        Monitor monitor = context.monitor();
        Instant succeeded = context.memory().succeededAt();
        if (window.length().isZero()
                || succeeded == null
                || !succeeded.plus(window.length()).isBefore(context.at())
                || !monitor.schedule().next(succeeded).isBefore(context.at())) {
            return Inquiry.done(List.of());
        }
        List<Span> runs = List.of(new Span(succeeded.plusMillis(1), context.at()));
        Windows windows = new Windows(
                monitor.schedule(), runs, window.length(), context.which().lag(), false, false, MOST);
        boolean discovers = context.which().discoversKeys();
        Set<Key> known = discovers ? context.memory().keys().keySet() : watched.keys();
        return window.overNoRows()
                .then(absent -> Inquiry.ask(new Need.Breaches(
                        monitor,
                        windows,
                        window.measure().measure(),
                        window.verdicts()::severity,
                        known,
                        absent.orElse(null))))
                .map(all -> {
                    Map<Key, List<Need.BreachingRuns>> breaches = new LinkedHashMap<>(all);
                    breaches.keySet().removeIf(key -> !discovers && !known.contains(key));
                    breaches.forEach((key, own) -> own.forEach(breach -> found.accept(key, breach)));
                    return evaluations(breaches);
                });
    }

    private List<Evaluation> evaluations(Map<Key, List<Need.BreachingRuns>> breaches) {
        EvaluationContext context = window.context();
        List<Key> keys = watched.and(breaches.keySet());
        Function<Instant, List<Verdict>> verdicts =
                run -> Lists.mapped(keys, key -> verdict(key, run, breaches.getOrDefault(key, List.of())));
        return breaches.values().stream()
                .flatMap(List::stream)
                .flatMap(breach -> Stream.of(breach.first(), breach.last(), breach.after()))
                .filter(run -> run.isBefore(context.at()))
                .distinct()
                .sorted()
                .flatMap(run ->
                        context.at(run).judged(verdicts.apply(run), watched.unlisted(), watched.remembered()).stream())
                .toList();
    }

    private Verdict verdict(Key key, Instant run, List<Need.BreachingRuns> breaches) {
        Monitor monitor = window.context().monitor();
        for (Need.BreachingRuns breach : breaches) {
            if (!run.isBefore(breach.first()) && !run.isAfter(breach.last())) {
                return window.verdicts()
                        .of(key, breach.value(), false)
                        .adding(() -> window.ended(
                                breach.first().minus(monitor.which().lag())));
            }
        }
        Supplier<Evidence> over = () -> Evidence.of("the breach was over by " + Words.time(run, monitor.timezone()));
        return breaches.stream().anyMatch(breach -> breach.after().equals(run))
                ? new Verdict(key, Verdict.Status.OK, null, null, over)
                : window.verdicts().unknown(key);
    }
}
