package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.alerting.replay.Outcome.Trouble;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The failed evaluations of a replay. A monitor that keeps failing is left out, so that its statement is not sent at
 * every instant.
 */
public final class ReplayErrors {
    private static final int MOST_IN_A_ROW = 20;

    private final Map<MonitorId, Trouble> troubles = new LinkedHashMap<>();
    private final Map<MonitorId, Integer> inARow = new HashMap<>();

    List<Monitor> worthTrying(List<Monitor> due) {
        return troubles.isEmpty()
                ? due
                : due.stream().filter(monitor -> !isAbandoned(monitor.id())).toList();
    }

    /** Why an evaluation failed, in whole or for some key. */
    public static Optional<String> cause(Evaluation evaluation) {
        if (evaluation instanceof Evaluation.Failed failed) {
            return Optional.of(failed.cause());
        }
        return ((Evaluation.Judged) evaluation)
                .verdicts().stream()
                        .filter(verdict -> verdict.status() == Verdict.Status.ERROR)
                        .findFirst()
                        .map(verdict -> (verdict.key().isEmpty() ? "" : "[" + verdict.key() + "] ")
                                + verdict.evidence().get().message());
    }

    void note(Evaluation evaluation) {
        MonitorId id = evaluation.monitor().id();
        int failures = evaluation instanceof Evaluation.Failed ? inARow.getOrDefault(id, 0) + 1 : 0;
        inARow.put(id, failures);
        boolean hopeless =
                failures >= MOST_IN_A_ROW || (evaluation instanceof Evaluation.Failed failed && failed.sourceDown());
        cause(evaluation).ifPresent(cause -> add(new Trouble(id, evaluation.at(), 1, cause, hopeless)));
    }

    List<Trouble> all() {
        return List.copyOf(troubles.values());
    }

    private boolean isAbandoned(MonitorId id) {
        Trouble trouble = troubles.get(id);
        return trouble != null && trouble.abandoned();
    }

    private void add(Trouble next) {
        troubles.merge(
                next.monitor(),
                next,
                (first, last) -> new Trouble(
                        first.monitor(), first.first(), first.count() + 1, first.cause(), last.abandoned()));
    }
}
