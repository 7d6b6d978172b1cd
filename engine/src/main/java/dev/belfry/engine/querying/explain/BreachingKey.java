package dev.belfry.engine.querying.explain;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;

/** One key in breach, of a monitor that has {@code explain}. */
public record BreachingKey(Monitor monitor, Instant at, Verdict verdict) {

    public static List<BreachingKey> among(List<Evaluation> evaluations) {
        return evaluations.stream()
                .filter(evaluation -> !evaluation.monitor().wording().explain().isEmpty())
                .<BreachingKey>mapMulti((evaluation, breaches) -> {
                    if (evaluation instanceof Evaluation.Judged judged) {
                        judged.verdicts().stream()
                                .filter(verdict -> verdict.status() == Verdict.Status.BREACH)
                                .forEach(verdict ->
                                        breaches.accept(new BreachingKey(judged.monitor(), judged.at(), verdict)));
                    }
                })
                .toList();
    }
}
