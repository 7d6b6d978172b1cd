package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.explain.BreachingKey;
import dev.belfry.engine.querying.explain.Explainer;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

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
    /** The monitors whose last explanation took too long. Their next page does not wait. */
    private final Set<String> slow = ConcurrentHashMap.newKeySet();

    Explanations(AlertState alertState, Evaluator evaluator, AlertTransactions transactions, Executor aside) {
        this.alertState = alertState;
        this.evaluator = evaluator;
        this.transactions = transactions;
        this.aside = aside;
    }

    /**
     * Has each evaluation recorded once, as soon as its own monitor has nothing to wait for.
     *
     * @param recorder gets evaluations, and the explanations that go into their pages
     */
    void record(List<Evaluation> evaluations, BiConsumer<List<Evaluation>, List<Explainer.Explanation>> recorder) {
        Map<String, CompletableFuture<List<Explainer.Explanation>>> reads = new LinkedHashMap<>();
        Lists.grouped(
                        alertState.opening(BreachingKey.among(evaluations)),
                        breach -> breach.monitor().name())
                .entrySet()
                .stream()
                .limit(Explainer.MOST_MONITORS)
                .forEach(own ->
                        reads.put(own.getKey(), CompletableFuture.supplyAsync(() -> read(own.getValue()), aside)));
        Map<String, CompletableFuture<?>> waits = new HashMap<>();
        reads.forEach((name, read) -> {
            if (!slow.contains(name)) {
                waits.put(
                        name,
                        read.exceptionally(failure -> List.of())
                                .completeOnTimeout(List.of(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
            }
        });
        List<Evaluation> left = evaluations;
        while (!left.isEmpty()) {
            waits.values().removeIf(CompletableFuture::isDone);
            List<Evaluation> ready = left.stream()
                    .filter(one -> !waits.containsKey(one.monitor().name()))
                    .toList();
            left = left.stream()
                    .filter(one -> waits.containsKey(one.monitor().name()))
                    .toList();
            if (!ready.isEmpty()) {
                recordNow(ready, reads, recorder);
            }
            if (!waits.isEmpty()) {
                CompletableFuture.anyOf(waits.values().toArray(CompletableFuture[]::new))
                        .join();
            }
        }
    }

    private void recordNow(
            List<Evaluation> evaluations,
            Map<String, CompletableFuture<List<Explainer.Explanation>>> reads,
            BiConsumer<List<Evaluation>, List<Explainer.Explanation>> recorder) {
        List<Explainer.Explanation> inTime = new ArrayList<>();
        List<CompletableFuture<List<Explainer.Explanation>>> late = new ArrayList<>();
        for (Evaluation evaluation : evaluations) {
            var read = reads.remove(evaluation.monitor().name());
            if (read != null && read.isDone() && !read.isCompletedExceptionally()) {
                inTime.addAll(read.join());
            } else if (read != null) {
                late.add(read);
            }
        }
        recorder.accept(evaluations, inTime);
        late.forEach(this::addLater);
    }

    private List<Explainer.Explanation> read(List<BreachingKey> ofOneMonitor) {
        Monitor monitor = ofOneMonitor.get(0).monitor();
        Semaphore turn = turns.computeIfAbsent(monitor.source(), source -> new Semaphore(READS_AT_ONCE));
        turn.acquireUninterruptibly();
        long began = System.nanoTime();
        try {
            return Explainer.explain(evaluator, ofOneMonitor);
        } finally {
            turn.release();
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                slow.add(monitor.name());
            } else {
                slow.remove(monitor.name());
            }
        }
    }

    private void addLater(CompletableFuture<List<Explainer.Explanation>> read) {
        var unused =
                read.thenAcceptAsync(found -> transactions.step(machine -> found.forEach(machine::explain)), aside);
    }
}
