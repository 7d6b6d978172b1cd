package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table of a test through time. All the rows that it has until it is dropped or created anew decide its columns. */
final class TableVersions {
    /** In an {@link Alter}, in place of a type. */
    static final String DROP = "drop";

    sealed interface Change {
        Instant at();

        Place place();
    }

    enum Write {
        INSERT,
        REPLACE,
        CREATE
    }

    record Rows(Instant at, TableText text, Write write) implements Change {
        @Override
        public Place place() {
            return text.place();
        }
    }

    record Alter(Instant at, Place place, Map<String, Located<String>> types) implements Change {}

    record Drop(Instant at, Place place) implements Change {}

    private record Line(TableText.TypedRow row, int copy) {}

    private final String name;
    private final Instant start;
    private final ReadContext reading;
    private final List<Line> lines = new ArrayList<>();
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private @Nullable List<Column> columns;
    private int writes;

    private TableVersions(String name, Instant start, ReadContext reading) {
        this.name = name;
        this.start = start;
        this.reading = reading;
    }

    /**
     * The table at the start and after each change; empty while it does not exist.
     *
     * @param changes in time order
     */
    static NavigableMap<Instant, Optional<TestRows>> of(
            String name, List<Change> changes, Instant start, ReadContext reading) {
        TableVersions table = new TableVersions(name, start, reading);
        if (changes.get(0) instanceof Rows first && first.write() != Write.CREATE) {
            table.columns = table.columns(changes);
        }
        NavigableMap<Instant, Optional<TestRows>> versions = new TreeMap<>(Map.of(start, table.version()));
        for (int i = 0; i < changes.size(); i++) {
            table.apply(changes.subList(i, changes.size()));
            versions.put(changes.get(i).at(), table.version());
        }
        return versions;
    }

    private Optional<TestRows> version() {
        return Optional.ofNullable(columns).map(known -> new TestRows(known, List.copyOf(rows), writes));
    }

    /** Applies the first of them. */
    private void apply(List<Change> changes) {
        Change change = changes.get(0);
        if (change instanceof Rows created && created.write() == Write.CREATE) {
            columns = columns(changes);
        }
        if (columns == null) {
            throw reading.fail(
                    change.place(),
                    "there is no table " + name + " at that time; give it under \"tables\", or create it first");
        }
        if (change instanceof Rows written) {
            write(written, columns);
        } else if (change instanceof Alter alter) {
            List<Column> altered = altered(columns, alter);
            rows.clear();
            lines.forEach(line -> rows.add(row(line, altered)));
            columns = altered;
        } else {
            columns = null;
        }
    }

    private void write(Rows change, List<Column> present) {
        writes++;
        if (change.write() != Write.INSERT) {
            lines.clear();
            rows.clear();
        }
        for (TableText.TypedRow typed : change.text().lines()) {
            if (rows.size() + typed.times() > TableText.MAX_ROWS) {
                throw reading.fail(
                        change.place(),
                        "a test's table has more than 10,000 rows, which is the limit; use backtest for more");
            }
            IntStream.range(0, typed.times())
                    .mapToObj(copy -> new Line(typed, copy))
                    .forEach(line -> {
                        lines.add(line);
                        rows.add(row(line, present));
                    });
        }
    }

    private List<Column> altered(List<Column> before, Alter alter) {
        List<Column> after = new ArrayList<>(before);
        alter.types().forEach((column, type) -> {
            boolean existed = after.removeIf(other -> other.name().equalsIgnoreCase(column));
            if (!type.value().equalsIgnoreCase(DROP)) {
                after.add(declared(column, type));
            } else if (!existed) {
                throw reading.fail(
                        type.at(),
                        Spelling.unknown(
                                "column",
                                column,
                                before.stream().map(Column::name).toList()));
            }
        });
        if (after.isEmpty()) {
            throw reading.fail(alter.place(), "no column of " + name + " would be left; drop the table");
        }
        return List.copyOf(after);
    }

    /** The columns that the table has as the first of these changes is made. */
    private List<Column> columns(List<Change> changes) {
        Map<String, Column> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, List<Node.Scalar>> cells = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> altered = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> order = new LinkedHashSet<>();
        for (Change change : untilDropped(changes)) {
            if (change instanceof Alter alter) {
                altered.addAll(alter.types().keySet());
            } else if (change instanceof Rows written) {
                written.text().columns().forEach((column, type) -> {
                    if (!altered.contains(column)) {
                        found.put(column, declared(column, type));
                        order.add(column);
                    }
                });
                written.text()
                        .lines()
                        .forEach(line -> line.cells().forEach((column, cell) -> {
                            if (!altered.contains(column)) {
                                cells.computeIfAbsent(column, unused -> new ArrayList<>())
                                        .add(cell);
                                order.add(column);
                            }
                        }));
            }
        }
        if (order.isEmpty()) {
            throw new IllegalArgumentException(
                    "a table without rows needs its columns, as in {columns: {ts: timestamptz, status: text}}");
        }
        return order.stream()
                .map(column -> found.computeIfAbsent(
                        column,
                        unused -> CellTypes.inferred(column, cells.getOrDefault(column, List.of()), start, reading)))
                .distinct()
                .toList();
    }

    private static List<Change> untilDropped(List<Change> changes) {
        int end = IntStream.range(1, changes.size())
                .filter(i -> changes.get(i) instanceof Drop
                        || (changes.get(i) instanceof Rows next && next.write() == Write.CREATE))
                .findFirst()
                .orElse(changes.size());
        return changes.subList(0, end);
    }

    private Column declared(String column, Located<String> type) {
        return ReadContext.need(reading.attempt(type.at(), () -> CellTypes.declared(column, type.value())));
    }

    private List<@Nullable Object> row(Line line, List<Column> present) {
        Map<String, Node.Scalar> cells = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        cells.putAll(line.row().cells());
        List<@Nullable Object> row = new ArrayList<>();
        for (Column column : present) {
            Node.Scalar cell = cells.get(column.name());
            row.add(
                    cell == null || cell.isNull()
                            ? null
                            : CellTypes.value(
                                    cell,
                                    column.kind(),
                                    start,
                                    line.row().every().multipliedBy(line.copy()),
                                    reading));
        }
        return row;
    }
}
