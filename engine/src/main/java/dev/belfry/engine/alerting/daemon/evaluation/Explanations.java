package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.explain.BreachingKey;
import dev.belfry.engine.querying.explain.Explainer;
import dev.belfry.engine.support.Lists;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** Reads {@code explain} after an alert has opened. Its page never waits, and the explanation follows as an update. */
final class Explanations {
    /** On each source, which leaves its other connections to the monitors. */
    private static final int READS_AT_ONCE = 2;

    private final Evaluator evaluator;
    private final AlertTransactions transactions;
    private final Executor aside;
    private final Map<String, Semaphore> turns = new ConcurrentHashMap<>();

    Explanations(Evaluator evaluator, AlertTransactions transactions, Executor aside) {
        this.evaluator = evaluator;
        this.transactions = transactions;
        this.aside = aside;
    }

    void start(List<BreachingKey> opened) {
        Lists.grouped(opened, breach -> breach.monitor().name()).values().stream()
                .limit(Explainer.MOST_MONITORS)
                .forEach(ofOneMonitor -> aside.execute(() -> explain(ofOneMonitor)));
    }

    private void explain(List<BreachingKey> breaches) {
        Semaphore turn =
                turns.computeIfAbsent(breaches.get(0).monitor().source(), source -> new Semaphore(READS_AT_ONCE));
        turn.acquireUninterruptibly();
        try {
            List<Explainer.Explanation> found = Explainer.explain(evaluator, breaches);
            transactions.step(machine -> found.forEach(machine::explain));
        } finally {
            turn.release();
        }
    }
}
