package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.PERCENT;
import static dev.belfry.rules.yaml.Types.SPAN;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Shape;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

public record Slo(Duration freshness, BigDecimal objective) implements Criterion {
    private static final Shape PROMISE = new Shape();
    private static final Field<Duration> FRESH =
            PROMISE.required("freshness", SPAN, "a minute is good if the newest row is younger than this");
    private static final Field<BigDecimal> OBJECTIVE = PROMISE.required(
            "objective",
            PERCENT.where(
                    share -> share.signum() > 0 && share.compareTo(BigDecimal.ONE) <= 0,
                    "an objective is above 0% and at most 100%"),
            "the share of a day's minutes that must be good");

    public static final Field<Criterion> SLO = Field.optional(
            "slo",
            PROMISE.type().map(slo -> new Slo(slo.need(FRESH), slo.need(OBJECTIVE))),
            "a daily objective for freshness");
    static final CriterionKind KIND = new CriterionKind(SLO, List.of(), Slo::read);

    private static Criterion read(What what) {
        what.requireTime(SLO);
        return what.keys().need(SLO);
    }

    @Override
    public List<Object> meaning() {
        return List.of(freshness, objective.stripTrailingZeros());
    }

    @Override
    public boolean aboutArrival() {
        return true;
    }

    @Override
    public String label() {
        return "Freshness SLO";
    }

    @Override
    public Unit unit() {
        return Unit.SHARE;
    }

    @Override
    public boolean scoresDays() {
        return true;
    }
}
