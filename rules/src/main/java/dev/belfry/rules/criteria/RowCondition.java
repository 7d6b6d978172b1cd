package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;

/** A condition that no row should meet. */
public interface RowCondition extends Criterion {
    @Override
    default boolean matchesRows() {
        return true;
    }

    @Override
    default boolean hasPast() {
        return window() != null || latest();
    }
}
