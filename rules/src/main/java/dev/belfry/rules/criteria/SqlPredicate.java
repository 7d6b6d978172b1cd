package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.RAW;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

public record SqlPredicate(String condition, @Nullable Duration window, boolean latest) implements RowCondition {
    public static final Field<Node.Scalar> SQL = Field.optional("sql", RAW, "an SQL condition that no row should meet");
    static final CriterionKind KIND = new CriterionKind(SQL, List.of(What.WINDOW, What.LATEST), SqlPredicate::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        String condition = keys.attempt(SQL, what.which().rowSql()::expression);
        boolean latest = what.latest();
        return new SqlPredicate(ReadContext.need(condition), what.window(), latest);
    }

    @Override
    public String label() {
        return "SQL predicate";
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new SqlPredicate(rewrite.apply(condition), window, latest);
    }
}
