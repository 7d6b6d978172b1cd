package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.alerting.replay.ruletest.TableVersions.Change;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.yaml.ReadContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** The tables of one test through time. */
final class TableTimeline {
    private final Instant start;
    private final ReadContext reading;
    private final Map<String, List<Change>> changes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    TableTimeline(Instant start, ReadContext reading) {
        this.start = start;
        this.reading = reading;
    }

    void add(Instant at, Map<String, TableText> tables, TableVersions.Write write) {
        tables.forEach((name, text) -> add(name, new TableVersions.Rows(at, text, write)));
    }

    void add(String table, Change change) {
        reading.check(change.place(), () -> Names.table(Syntax.DUCKDB, TestRows.withoutSource(table)));
        changes.computeIfAbsent(table, unused -> new ArrayList<>()).add(change);
    }

    /** The tables that exist, at the start and after each change. */
    NavigableMap<Instant, Map<String, TestRows>> versions() {
        NavigableMap<Instant, Map<String, TestRows>> versions = new TreeMap<>(Map.of(start, new HashMap<>()));
        changes.values().forEach(own -> own.forEach(change -> versions.putIfAbsent(change.at(), new HashMap<>())));
        ReadContext.each(
                changes.entrySet(),
                table -> reading.attempt(table.getValue().get(0).place(), () -> {
                    List<Change> inOrder = table.getValue().stream()
                            .sorted(Comparator.comparing(Change::at))
                            .toList();
                    NavigableMap<Instant, Optional<TestRows>> own =
                            TableVersions.of(table.getKey(), inOrder, start, reading);
                    versions.forEach((at, tables) -> Objects.requireNonNull(own.floorEntry(at))
                            .getValue()
                            .ifPresent(rows -> tables.put(table.getKey(), rows)));
                    return own;
                }));
        return versions;
    }
}
