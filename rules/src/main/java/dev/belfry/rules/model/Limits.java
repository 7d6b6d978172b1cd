package dev.belfry.rules.model;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One limit for each severity that has one. A single limit stands under the monitor's own severity. */
public record Limits<T>(Map<Severity, T> bySeverity) {
    private static final List<Severity> WORST_FIRST = List.of(Severity.CRITICAL, Severity.WARNING, Severity.INFO);

    public record Passed<T>(Severity severity, T limit) {}

    public Limits {
        Map<Severity, T> inOrder = new EnumMap<>(Severity.class);
        inOrder.putAll(bySeverity);
        bySeverity = Collections.unmodifiableMap(inOrder);
    }

    public static <T> Limits<T> none() {
        return new Limits<>(Map.of());
    }

    public static <T> Limits<T> of(Severity severity, T limit) {
        return new Limits<>(Map.of(severity, limit));
    }

    public static Set<Severity> severities(Limits<?>... all) {
        return Stream.of(all)
                .flatMap(limits -> limits.bySeverity.keySet().stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    public boolean isEmpty() {
        return bySeverity.isEmpty();
    }

    /** The most severe limit that the test says is passed. */
    public Optional<Passed<T>> worst(Predicate<T> isPassed) {
        for (Severity severity : WORST_FIRST) {
            T limit = bySeverity.get(severity);
            if (limit != null && isPassed.test(limit)) {
                return Optional.of(new Passed<>(severity, limit));
            }
        }
        return Optional.empty();
    }
}
