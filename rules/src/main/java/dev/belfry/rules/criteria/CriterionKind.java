package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.yaml.Field;
import java.util.List;
import java.util.function.Function;

/**
 * How one kind of criterion is written.
 *
 * @param key the key of {@code what} that chooses this kind
 * @param details the other keys that go with it
 */
record CriterionKind(Field<?> key, List<Field<?>> details, Function<What, Criterion> reader) {
    /** Whether its key stands beside that of the other, as {@code baseline} stands beside {@code measure}. */
    boolean refines(CriterionKind other) {
        return details.contains(other.key);
    }

    boolean takes(Field<?> field) {
        return field.equals(key) || details.contains(field) || field.equals(What.CALENDAR);
    }
}
