package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.AlertState;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.explain.Breach;
import dev.belfry.engine.querying.explain.Explainer;
import dev.belfry.engine.querying.verdict.Evaluation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads {@code explain} beside the evaluation that opens an alert, so that a slow read cannot hold up its page. */
final class Explanations {
    /** An explanation that takes longer follows the page as an update. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** @param inTime what goes into the page itself */
    record Begun(List<Explainer.Explanation> inTime, Runnable afterThePage) {}

    private final AlertState alertState;
    private final Evaluator evaluator;
    private final AlertTransactions transactions;
    private final Executor aside;
    /** One read at a time on each source, which leaves its other connections to the monitors. */
    private final Map<String, Object> turns = new ConcurrentHashMap<>();

    Explanations(AlertState alertState, Evaluator evaluator, AlertTransactions transactions, Executor aside) {
        this.alertState = alertState;
        this.evaluator = evaluator;
        this.transactions = transactions;
        this.aside = aside;
    }

    /** Call it before the evaluations are recorded. */
    Begun begin(List<Evaluation> evaluations) {
        List<Breach> opening = alertState.opening(Breach.among(evaluations));
        if (opening.isEmpty()) {
            return new Begun(List.of(), () -> {});
        }
        CompletableFuture<List<Explainer.Explanation>> found =
                CompletableFuture.supplyAsync(() -> read(opening), aside);
        List<Explainer.Explanation> inTime = found.<@Nullable List<Explainer.Explanation>>thenApply(all -> all)
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return inTime != null ? new Begun(inTime, () -> {}) : new Begun(List.of(), () -> addLater(found));
    }

    private List<Explainer.Explanation> read(List<Breach> breaches) {
        synchronized (turns.computeIfAbsent(breaches.get(0).monitor().source(), source -> new Object())) {
            return Explainer.explain(evaluator, breaches);
        }
    }

    private void addLater(CompletableFuture<List<Explainer.Explanation>> found) {
        var unused = found.thenAcceptAsync(late -> transactions.step(machine -> late.forEach(machine::explain)), aside);
    }
}
