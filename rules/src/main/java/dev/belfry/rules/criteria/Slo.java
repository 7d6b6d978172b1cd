package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import java.math.BigDecimal;
import java.time.Duration;

public record Slo(Duration freshness, BigDecimal objective) implements Criterion {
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
