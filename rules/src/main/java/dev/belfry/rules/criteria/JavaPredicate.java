package dev.belfry.rules.criteria;

import dev.belfry.rules.model.JavaCode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

public record JavaPredicate(JavaCode code, @Nullable Duration window, boolean latest) implements RowCondition {
    @Override
    public String label() {
        return "Java predicate";
    }
}
