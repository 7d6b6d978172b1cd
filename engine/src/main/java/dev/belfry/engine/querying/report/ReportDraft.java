package dev.belfry.engine.querying.report;

import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.notifiers.Notification.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the tables of a report's sources. Those of one shape become one, so that a message holds them all. */
final class ReportDraft {
    static final int MOST_ROWS = 10_000;
    private static final int MOST_CHARACTERS = 5_000_000;

    private record Shape(String title, List<String> columns) {}

    /** The rows of one table, each with its source in front. */
    private static final class Sheet {
        private final List<List<@Nullable String>> rows = new ArrayList<>();
        private long characters;
        private boolean cut;

        void add(String source, List<@Nullable String> cells) {
            characters += cells.stream()
                    .mapToInt(cell -> cell == null ? 1 : cell.length() + 1)
                    .sum();
            cut |= rows.size() == MOST_ROWS || characters > MOST_CHARACTERS;
            if (!cut) {
                List<@Nullable String> row = new ArrayList<>(List.of(source));
                row.addAll(cells);
                rows.add(row);
            }
        }
    }

    private final Map<Shape, Sheet> sheets = new LinkedHashMap<>();
    private final Set<String> sources = new TreeSet<>();
    private final Set<String> failed = new TreeSet<>();
    private final Set<String> unreachable = new HashSet<>();
    private final Set<String> failures = new LinkedHashSet<>();
    private boolean anyRead;

    /** A source that could not be reached is not tried again. */
    void attempt(String source, Runnable reading) {
        sources.add(source);
        try {
            if (!unreachable.contains(source)) {
                reading.run();
                anyRead = true;
            }
        } catch (RuntimeException e) {
            failed.add(source);
            failures.add(source + ": " + e.getMessage());
            if (e instanceof SourceException failure && failure.kind() == SourceException.Kind.UNREACHABLE) {
                unreachable.add(source);
            }
        }
    }

    void add(String source, Table table) {
        table.rows()
                .forEach(row -> sheets.computeIfAbsent(new Shape(table.title(), table.columns()), first -> new Sheet())
                        .add(source, row));
    }

    boolean isEmpty() {
        return sheets.isEmpty();
    }

    boolean isCut() {
        return sheets.values().stream().anyMatch(sheet -> sheet.cut);
    }

    int rows() {
        return sheets.values().stream().mapToInt(sheet -> sheet.rows.size()).sum();
    }

    Set<String> sources() {
        return sources;
    }

    List<String> failures() {
        return List.copyOf(failures);
    }

    /** A finding that rests on a part of the data says so. */
    String qualified(String finding) {
        if (failed.isEmpty()) {
            return finding;
        }
        return anyRead ? "incomplete; " + finding : "could not be made";
    }

    List<Fact> caveats() {
        List<Fact> facts = new ArrayList<>();
        if (!failed.isEmpty()) {
            facts.add(new Fact("Could not be read", String.join(", ", failed) + "; Belfry's log says why"));
        }
        sheets.forEach((shape, sheet) -> {
            if (sheet.cut) {
                facts.add(new Fact(
                        "Cut short", shape.title() + ": only the first " + Words.count(sheet.rows.size(), "row")));
            }
        });
        return facts;
    }

    List<Table> tables() {
        int first = sources.size() > 1 ? 0 : 1;
        return sheets.entrySet().stream()
                .map(sheet -> new Table(
                        sheet.getKey().title(),
                        Stream.concat(Stream.of("source"), sheet.getKey().columns().stream())
                                .skip(first)
                                .toList(),
                        sheet.getValue().rows.stream()
                                .map(row -> row.subList(first, row.size()))
                                .toList()))
                .toList();
    }
}
