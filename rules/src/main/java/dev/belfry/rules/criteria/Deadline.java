package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.TIME_OF_DAY;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.yaml.Field;
import java.time.LocalTime;
import java.util.List;

public record Deadline(LocalTime time) implements Criterion {
    private static final Field<LocalTime> DEADLINE =
            Field.optional("deadline", TIME_OF_DAY, "the time of day by which a row must have come");
    static final CriterionKind KIND = new CriterionKind(DEADLINE, List.of(), Deadline::read);

    private static Criterion read(What what) {
        what.requireTime(DEADLINE);
        return new Deadline(what.keys().need(DEADLINE));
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
