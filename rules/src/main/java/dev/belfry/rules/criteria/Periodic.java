package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import java.time.Duration;

/** Judges one period's measure against earlier periods. */
public interface Periodic extends Criterion {
    @Override
    String measure();

    @Override
    Duration per();

    @Override
    default boolean appliesCalendar() {
        return true;
    }
}
