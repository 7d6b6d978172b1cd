package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import java.time.LocalTime;

public record Deadline(LocalTime time) implements Criterion {
    @Override
    public boolean aboutArrival() {
        return true;
    }

    @Override
    public boolean appliesCalendar() {
        return true;
    }
}
