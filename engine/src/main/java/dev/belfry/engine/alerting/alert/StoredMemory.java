package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The part of a monitor's {@link Memory} that seldom changes, and so is stored apart from its {@link Run}.
 *
 * @param rows names the rows that the monitor looked at; what was learned of other rows does not hold
 */
public record StoredMemory(
        String rows,
        Map<Key, Instant> keys,
        @Nullable String accepted,
        @Nullable String observed) {

    static StoredMemory of(Monitor monitor, Memory memory) {
        return new StoredMemory(rowsOf(monitor), memory.keys(), memory.accepted(), memory.observed());
    }

    boolean isFor(Monitor monitor) {
        return rows.equals(rowsOf(monitor));
    }

    boolean holds(Memory memory) {
        return keys.equals(memory.keys())
                && Objects.equals(accepted, memory.accepted())
                && Objects.equals(observed, memory.observed());
    }

    StoredMemory acceptingObserved() {
        return observed == null ? this : new StoredMemory(rows, keys, observed, observed);
    }

    private static String rowsOf(Monitor monitor) {
        Which which = monitor.which();
        StringJoiner rows = new StringJoiner("\n").add(which.from().sql()).add(Objects.toString(which.where(), ""));
        which.by().forEach(column -> rows.add(column.name()).add(column.sql()));
        return rows.toString();
    }
}
