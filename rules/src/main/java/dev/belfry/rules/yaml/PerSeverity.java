package dev.belfry.rules.yaml;

import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Severity;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One value for the monitor's own severity, or one for each severity that is named. */
public record PerSeverity<T>(@Nullable T single, Map<Severity, T> named) {
    public static <T> Type<PerSeverity<T>> of(Type<T> type) {
        Shape shape = new Shape();
        Map<Severity, Field<T>> fields = new EnumMap<>(Severity.class);
        for (Severity severity : Severity.values()) {
            fields.put(severity, shape.optional(severity.toString(), type, "for the severity " + severity));
        }
        Type<PerSeverity<T>> each = shape.type().map(read -> {
            Map<Severity, T> named = new EnumMap<>(Severity.class);
            fields.forEach((severity, field) -> named.compute(severity, (same, none) -> read.get(field)));
            if (named.isEmpty()) {
                throw new IllegalArgumentException("name at least one of info, warning and critical");
            }
            return new PerSeverity<>(null, named);
        });
        return type.map(value -> new PerSeverity<>(value, Map.<Severity, T>of()))
                .orMap(each);
    }

    public Limits<T> limits(Severity own) {
        return single == null ? new Limits<>(named) : Limits.of(own, single);
    }
}
