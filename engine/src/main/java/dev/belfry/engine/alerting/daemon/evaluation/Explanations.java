package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.explain.BreachingKey;
import dev.belfry.engine.querying.explain.Explainer;
import dev.belfry.engine.querying.explain.Explainer.Explanation;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.support.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Reads {@code explain} beside the evaluation that opens an alert, so that a slow read cannot hold up its page. */
final class Explanations {
    /** An explanation that takes longer follows the page as an update. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    /** On each source, which leaves its other connections to the monitors. */
    private static final int READS_AT_ONCE = 2;

    private final AlertState alertState;
    private final Evaluator evaluator;
    private final AlertTransactions transactions;
    private final Executor aside;
    private final Map<String, Semaphore> turns = new ConcurrentHashMap<>();

    Explanations(AlertState alertState, Evaluator evaluator, AlertTransactions transactions, Executor aside) {
        this.alertState = alertState;
        this.evaluator = evaluator;
        this.transactions = transactions;
        this.aside = aside;
    }

    /**
     * Has each evaluation recorded once. Those of monitors that have nothing to explain go first, and wait for nothing.
     *
     * @param recorder gets evaluations, and the explanations that go into their pages
     */
    void record(List<Evaluation> evaluations, BiConsumer<List<Evaluation>, List<Explanation>> recorder) {
        Map<String, CompletableFuture<List<Explanation>>> reads =
                start(alertState.opening(BreachingKey.among(evaluations)));
        if (reads.isEmpty()) {
            recorder.accept(evaluations, List.of());
            return;
        }
        CompletableFuture<?> doneOrLate = CompletableFuture.allOf(reads.values().toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        Map<Boolean, List<Evaluation>> byWait = Lists.grouped(
                evaluations, one -> reads.containsKey(one.monitor().name()));
        Optional.ofNullable(byWait.get(false)).ifPresent(others -> recorder.accept(others, List.of()));
        doneOrLate.join();
        Map<Boolean, List<CompletableFuture<List<Explanation>>>> byDone =
                Lists.grouped(reads.values(), CompletableFuture::isDone);
        recorder.accept(
                byWait.getOrDefault(true, List.of()),
                byDone.getOrDefault(true, List.of()).stream()
                        .flatMap(read -> read.join().stream())
                        .toList());
        for (CompletableFuture<List<Explanation>> late : byDone.getOrDefault(false, List.of())) {
            var unused =
                    late.thenAcceptAsync(found -> transactions.step(machine -> found.forEach(machine::explain)), aside);
        }
    }

    /** By the name of the monitor. */
    private Map<String, CompletableFuture<List<Explanation>>> start(List<BreachingKey> opening) {
        return Lists.grouped(opening, breach -> breach.monitor().name()).entrySet().stream()
                .limit(Explainer.MOST_MONITORS)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, own -> CompletableFuture.supplyAsync(() -> read(own.getValue()), aside)));
    }

    private List<Explanation> read(List<BreachingKey> ofOneMonitor) {
        Semaphore turn =
                turns.computeIfAbsent(ofOneMonitor.get(0).monitor().source(), source -> new Semaphore(READS_AT_ONCE));
        turn.acquireUninterruptibly();
        try {
            return Explainer.explain(evaluator, ofOneMonitor);
        } finally {
            turn.release();
        }
    }
}
