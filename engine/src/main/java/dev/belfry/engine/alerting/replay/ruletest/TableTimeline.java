package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables of one test through time. All the rows that a table ever has decide its columns. */
final class TableTimeline {
    private record Change(Instant at, TableText text, boolean replaces) {}

    private final Instant start;
    private final ReadContext reading;
    private final Map<String, List<Change>> changes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    TableTimeline(Instant start, ReadContext reading) {
        this.start = start;
        this.reading = reading;
    }

    void add(Instant at, Map<String, TableText> tables, boolean replaces) {
        tables.forEach((name, text) -> {
            reading.check(text.place(), () -> Names.table(Syntax.DUCKDB, name));
            changes.computeIfAbsent(name, unused -> new ArrayList<>()).add(new Change(at, text, replaces));
        });
    }

    /** Every table, at the start and after each change. */
    NavigableMap<Instant, Map<String, TestRows>> versions() {
        NavigableMap<Instant, Map<String, TestRows>> versions = new TreeMap<>(Map.of(start, new HashMap<>()));
        changes.values().forEach(own -> own.forEach(change -> versions.putIfAbsent(change.at(), new HashMap<>())));
        ReadContext.each(
                changes.entrySet(),
                table -> reading.attempt(table.getValue().get(0).text().place(), () -> {
                    NavigableMap<Instant, TestRows> own = versions(table.getValue());
                    versions.forEach((at, tables) -> tables.put(
                            table.getKey(),
                            Objects.requireNonNull(own.floorEntry(at)).getValue()));
                    return own;
                }));
        return versions;
    }

    private NavigableMap<Instant, TestRows> versions(List<Change> own) {
        List<Column> columns = columns(own.stream().map(Change::text).toList());
        NavigableMap<Instant, TestRows> versions = new TreeMap<>(Map.of(start, new TestRows(columns, List.of())));
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Change change :
                own.stream().sorted(Comparator.comparing(Change::at)).toList()) {
            if (change.replaces()) {
                rows.clear();
            }
            for (TableText.TypedRow line : change.text().lines()) {
                if (rows.size() + line.times() > TableText.MAX_ROWS) {
                    throw reading.fail(
                            change.text().place(),
                            "a test's table has more than 10,000 rows, which is the limit; use backtest for more");
                }
                IntStream.range(0, line.times()).forEach(copy -> rows.add(row(line, copy, columns)));
            }
            versions.put(change.at(), new TestRows(columns, List.copyOf(rows)));
        }
        return versions;
    }

    private List<Column> columns(List<TableText> texts) {
        Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, List<Node.Scalar>> cells = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> order = new LinkedHashSet<>();
        for (TableText text : texts) {
            text.columns()
                    .forEach((name, type) -> columns.put(
                            name,
                            ReadContext.need(
                                    reading.attempt(type.at(), () -> CellTypes.declared(name, type.value())))));
            order.addAll(text.columns().keySet());
            for (TableText.TypedRow line : text.lines()) {
                line.cells()
                        .forEach((name, cell) -> cells.computeIfAbsent(name, unused -> new ArrayList<>())
                                .add(cell));
                order.addAll(line.cells().keySet());
            }
        }
        if (order.isEmpty()) {
            throw new IllegalArgumentException(
                    "a table without rows needs its columns, as in {columns: {ts: timestamptz, status: text}}");
        }
        return order.stream()
                .map(name -> columns.computeIfAbsent(
                        name, unused -> CellTypes.inferred(name, cells.getOrDefault(name, List.of()), start, reading)))
                .distinct()
                .toList();
    }

    private List<@Nullable Object> row(TableText.TypedRow line, int copy, List<Column> columns) {
        Map<String, Node.Scalar> cells = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        cells.putAll(line.cells());
        List<@Nullable Object> row = new ArrayList<>();
        for (Column column : columns) {
            Node.Scalar cell = cells.get(column.name());
            row.add(
                    cell == null || cell.isNull()
                            ? null
                            : CellTypes.value(
                                    cell, column.kind(), start, line.every().multipliedBy(copy), reading));
        }
        return row;
    }
}
