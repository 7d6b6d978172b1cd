package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Sensitivity;

/** Freshness by each key's own rhythm. */
public record LearnedFreshness(Sensitivity sensitivity) implements Criterion {
    @Override
    public String label() {
        return "Learned freshness";
    }

    @Override
    public Unit unit() {
        return Unit.SECONDS;
    }

    @Override
    public boolean aboutArrival() {
        return true;
    }

    @Override
    public boolean appliesCalendar() {
        return true;
    }
}
