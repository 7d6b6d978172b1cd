package dev.belfry.engine.alerting.replay.ruletest;

import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Spelling;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Types;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Some rows of a table as they were typed: a list, or a map of {@code columns} and {@code rows}. */
record TableText(Place place, Map<String, Located<String>> columns, List<TypedRow> lines) {
    static final int MAX_ROWS = 10_000;

    /** A row, which stands for several, each with its times later by {@code every}. */
    record TypedRow(Map<String, Node.Scalar> cells, int times, Duration every) {}

    private static final String TIMES = "$times";
    private static final String EVERY = "$every";
    private static final Type<Node.Scalar> CELL = new Type<>(
            (node, reading) ->
                    node instanceof Node.Scalar cell ? cell : Types.RAW.parser().apply(node, reading),
            Types.CELL.schema());
    private static final Type<List<TypedRow>> LINES =
            new Type<>(TableText::line, CELL.byName().schema()).list();

    private static final Shape SHAPE = new Shape();
    private static final Field<Map<String, Located<String>>> COLUMNS = SHAPE.optional(
            "columns",
            TEXT.located().byName(),
            "the types of columns: text, number, boolean, timestamptz, timestamp, date or an SQL type");
    private static final Field<List<TypedRow>> ROWS =
            SHAPE.optional("rows", LINES, "the rows, each a map from column to value");

    static final Type<TableText> TYPE = LINES.located()
            .map(rows -> new TableText(rows.at(), Map.of(), rows.value()))
            .orMap(SHAPE.type()
                    .map(table -> new TableText(table.at(), table.or(COLUMNS, Map.of()), table.or(ROWS, List.of()))));

    private static TypedRow line(Node node, ReadContext reading) {
        Map<String, Node.Scalar> cells =
                new LinkedHashMap<>(ReadContext.need(CELL.byName().read(node, reading)));
        Node.Scalar times = cells.remove(TIMES);
        Node.Scalar every = cells.remove(EVERY);
        for (String name : cells.keySet()) {
            if (name.startsWith("$")) {
                throw new IllegalArgumentException(Spelling.unknown("key", name, List.of(TIMES, EVERY)));
            }
        }
        if (every != null && times == null) {
            throw new IllegalArgumentException("$every needs $times, the number of rows");
        }
        return new TypedRow(
                cells,
                times == null ? 1 : ReadContext.need(Types.integer(1, MAX_ROWS).read(times, reading)),
                every == null ? Duration.ZERO : ReadContext.need(SPAN.read(every, reading)));
    }
}
