package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.plan.policy.ChangeTokens;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Judges monitors on unchanged tables from the cache, and confirms by a real read any verdict that would open or close
 * an alert.
 *
 * @param changesAlerts whether recording an evaluation would open, close or regrade an alert
 */
public record UnchangedTables(ChangeTokens tokens, Predicate<Evaluation.Judged> changesAlerts) {

    List<Evaluation> evaluate(List<Monitor> due, Instant at, Function<List<Monitor>, List<Evaluation>> judge) {
        tokens.ask(due, at);
        List<Evaluation> first = judge.apply(due);
        List<Monitor> unconfirmed = first.stream()
                .filter(evaluation -> tokens.reliedOn(evaluation.monitor(), at).isPresent()
                        && evaluation instanceof Evaluation.Judged judged
                        && changesAlerts.test(judged))
                .map(Evaluation::monitor)
                .distinct()
                .toList();
        if (unconfirmed.isEmpty()) {
            return first;
        }
        unconfirmed.forEach(monitor -> tokens.distrust(monitor, at));
        Map<MonitorId, List<Evaluation>> byMonitor = byMonitor(first);
        byMonitor.putAll(byMonitor(judge.apply(unconfirmed)));
        return byMonitor.values().stream().flatMap(List::stream).toList();
    }

    private static Map<MonitorId, List<Evaluation>> byMonitor(List<Evaluation> evaluations) {
        return Lists.grouped(evaluations, evaluation -> evaluation.monitor().id());
    }
}
