package dev.belfry.rules.environment;

import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settings that may name a variable which is not set. That is an error only once they are used. */
public record Deferred<T>(@Nullable T value, List<Problem> unset) {
    public static <T> Deferred<T> of(T value) {
        return new Deferred<>(value, List.of());
    }

    /** @throws ProblemsException naming each variable that is not set */
    public T get() {
        if (value == null || !unset.isEmpty()) {
            throw new ProblemsException(unset);
        }
        return value;
    }
}
