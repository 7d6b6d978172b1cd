package dev.belfry.engine.alerting.alert.state;

import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.engine.querying.verdict.Fingerprints;
import dev.belfry.engine.querying.verdict.LateRows;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of a monitor's {@link Memory} that seldom changes, and so is stored apart from its {@link Run}.
 *
 * @param rows names the rows that the monitor looked at: its table, filter and keys, a line each
 * @param criterion a hash of its {@code what}, by which a renamed monitor is recognised
 * @param forgotten the keys that someone has retired, and when
 */
public record StoredMemory(
        String rows,
        int criterion,
        Map<Key, Instant> keys,
        @Nullable String accepted,
        @Nullable String observed,
        @Nullable Map<Key, Instant> forgotten,
        @Nullable LateRows late,
        BadRow.@Nullable Report badRow) {

    /** What a monitor judges, whatever it is called. */
    public record Subject(String rows, int criterion) {
        public static Subject of(Monitor monitor) {
            return new Subject(rowsOf(monitor), Fingerprints.of(monitor.what()));
        }
    }

    public static StoredMemory of(Monitor monitor, Memory memory, @Nullable StoredMemory before) {
        Subject subject = Subject.of(monitor);
        return new StoredMemory(
                subject.rows(),
                subject.criterion(),
                memory.keys(),
                memory.accepted(),
                memory.observed(),
                before == null ? null : before.forgotten,
                memory.late(),
                memory.badRow());
    }

    public Subject subject() {
        return new Subject(rows, criterion);
    }

    public boolean isFor(Monitor monitor) {
        return rows.equals(rowsOf(monitor));
    }

    /** Whether the monitor reads the same table by the same keys, so that at most its {@code where} was edited. */
    boolean isForTableOf(Monitor monitor) {
        return rows.startsWith(monitor.which().from().sql() + "\n") && rows.endsWith(byOf(monitor));
    }

    /** This memory for a monitor whose {@code by} lists the same columns in another order; else itself. */
    public StoredMemory inOrderOf(Monitor monitor) {
        String present = rowsOf(monitor);
        if (rows.equals(present)
                || !rows.lines()
                        .sorted()
                        .toList()
                        .equals(present.lines().sorted().toList())) {
            return this;
        }
        List<String> order = monitor.which().keyNames();
        return new StoredMemory(
                present,
                criterion,
                inOrder(keys, order),
                accepted,
                observed,
                forgotten == null ? null : inOrder(forgotten, order),
                null,
                badRow);
    }

    private static Map<Key, Instant> inOrder(Map<Key, Instant> times, List<String> order) {
        Map<Key, Instant> reordered = new LinkedHashMap<>();
        times.forEach((key, time) -> reordered.put(key.inOrder(order), time));
        return reordered;
    }

    public StoredMemory acceptingObserved() {
        return observed == null
                ? this
                : new StoredMemory(rows, criterion, keys, observed, observed, forgotten, late, badRow);
    }

    public StoredMemory withForgotten(Map<Key, Instant> next) {
        Map<Key, Instant> others = new LinkedHashMap<>(keys);
        others.keySet().removeAll(next.keySet());
        return new StoredMemory(
                rows, criterion, others, accepted, observed, next.isEmpty() ? null : next, late, badRow);
    }

    private static String rowsOf(Monitor monitor) {
        return monitor.which().from().sql() + "\n"
                + Objects.toString(monitor.which().where(), "") + byOf(monitor);
    }

    private static String byOf(Monitor monitor) {
        StringBuilder lines = new StringBuilder();
        monitor.which()
                .by()
                .forEach(column ->
                        lines.append('\n').append(column.name()).append('\n').append(column.sql()));
        return lines.toString();
    }
}
