package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

public record SqlPredicate(String condition, @Nullable Duration window, boolean latest) implements RowCondition {
    @Override
    public String label() {
        return "SQL predicate";
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new SqlPredicate(rewrite.apply(condition), window, latest);
    }
}
