package dev.belfry.engine.querying.criteria.slo;

import dev.belfry.engine.querying.criteria.history.Figures;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * The evidence of an {@code slo} verdict, which also gives the figures behind it.
 *
 * @param earlier the finished days that this run has scored again
 */
public record SloEvidence(SloDay day, List<SloDay> earlier, Duration freshness) implements Supplier<Evidence> {
    boolean isSpent() {
        return day.budgetLeft().signum() < 0;
    }

    @Override
    public Evidence get() {
        String share = Figures.percent(day.share(), day.objective());
        String objective = Figures.percent(day.objective());
        String message =
                "%s on %s: data was %s or more old for %s, of a budget of %s; %s fresh so far (objective %s), %s"
                        .formatted(
                                isSpent() ? "budget spent" : "within budget",
                                day.day(),
                                Durations.format(freshness),
                                Words.count(day.minutes() - day.goodMinutes(), "minute"),
                                Figures.of(day.budget()),
                                share,
                                objective,
                                Words.count(day.lateRuns(), "late run"));
        Evidence.Band band = new Evidence.Band(day.objective().doubleValue(), null);
        return new Evidence(message, share, objective, band, null, null, List.of());
    }
}
