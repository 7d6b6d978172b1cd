package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.querying.verdict.Evaluation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How much this node has evaluated, by source. */
public final class Workload {
    /** @param delay from the instant of the latest round until it was recorded */
    public record Totals(long evaluations, long failures, Duration delay) {}

    private static final Totals NONE = new Totals(0, 0, Duration.ZERO);

    private final Map<String, Totals> totals = new ConcurrentHashMap<>();

    /** @param round evaluations of one source */
    public void add(List<Evaluation> round, Instant now) {
        Evaluation last = round.get(round.size() - 1);
        long failures =
                round.stream().filter(Evaluation.Failed.class::isInstance).count();
        totals.merge(
                last.monitor().source(),
                new Totals(round.size(), failures, Duration.between(last.at(), now)),
                (sum, next) -> new Totals(
                        sum.evaluations() + next.evaluations(), sum.failures() + next.failures(), next.delay()));
    }

    public Totals of(String source) {
        return totals.getOrDefault(source, NONE);
    }
}
