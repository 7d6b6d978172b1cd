package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Evidence;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells one failure from another under the same key, so that an open alert does not stand for a later one. */
public final class Causes {
    private static final String FAULTS = "Faults";

    /** The titles of the tables in which each row is one thing that is wrong. */
    private static final Set<String> LISTS = Set.of("Differences", FAULTS);

    private enum Side {
        ABOVE,
        BELOW
    }

    private Causes() {}

    static List<Evidence.Table> asTables(List<String> causes) {
        List<List<@Nullable String>> rows = causes.stream()
                .map(Collections::<@Nullable String>singletonList)
                .toList();
        return rows.isEmpty() ? List.of() : List.of(new Evidence.Table(FAULTS, List.of("what"), rows));
    }

    static List<String> fromTables(List<Evidence.Table> tables) {
        return tables.stream()
                .flatMap(table -> table.rows().stream())
                .map(row -> Objects.requireNonNull(row.get(0)))
                .toList();
    }

    /** Whether something is wrong now that was not before. */
    public static boolean anyNew(Alert.Sighting before, Alert.Sighting after) {
        Side was = sideOf(before);
        Side is = sideOf(after);
        if (was != null && is != null && was != is) {
            return true;
        }
        Set<List<@Nullable String>> known = listedIn(before.evidence());
        return !known.isEmpty() && !known.containsAll(listedIn(after.evidence()));
    }

    /** Null if the limits do not tell. No value at all counts as too little. */
    private static @Nullable Side sideOf(Alert.Sighting sighting) {
        BigDecimal value = sighting.value();
        Double low = sighting.evidence().band().low();
        Double high = sighting.evidence().band().high();
        if (value == null) {
            return low == null && high == null ? null : Side.BELOW;
        }
        if (high != null && value.doubleValue() > high) {
            return Side.ABOVE;
        }
        return low != null && value.doubleValue() < low ? Side.BELOW : null;
    }

    private static Set<List<@Nullable String>> listedIn(Evidence evidence) {
        return evidence.tables().isEmpty()
                ? Set.of()
                : evidence.tables().stream()
                        .filter(table -> LISTS.contains(table.title()))
                        .flatMap(table -> table.rows().stream())
                        .collect(Collectors.toSet());
    }
}
