package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.typing.TypedColumn.Spelled;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/**
 * Keeps the types of a table's columns true as rows come and go. Only the new rows are looked at, unless they do not
 * agree with a type.
 *
 * @param rows the table of stored rows
 * @param batch what the new rows have in its column {@code batch}
 * @param written when their files were last written
 */
public record ColumnTypes(
        DuckDbStatements duck,
        FileTable config,
        String rows,
        int batch,
        Instant written,
        IntFunction<String> fileNames) {

    /** What some rows have in one column. */
    private record Seen(long cells, long values, long misfits, int scale) {}

    /**
     * @param fields by their slots, in the table's order
     * @param before the columns as they were, by their slots
     * @param removed whether rows were removed
     */
    public List<StoredColumn> update(
            Map<Integer, FileColumn> fields, Map<Integer, StoredColumn> before, boolean removed) throws SQLException {
        List<StoredColumn> kept = before.values().stream()
                .filter(column -> column.field().equals(fields.get(column.slot())))
                .filter(column -> !(removed && column.typed().complains()))
                .toList();
        Map<Integer, StoredColumn> after = new HashMap<>();
        Map<Integer, Seen> added = look(kept, newRows());
        for (StoredColumn column : kept) {
            Seen seen = added.get(column.slot());
            (seen == null ? Optional.of(column) : withNewRows(column, seen))
                    .ifPresent(still -> after.put(still.slot(), still));
        }
        Map<Integer, FileColumn> untyped = new LinkedHashMap<>(fields);
        untyped.keySet().removeAll(after.keySet());
        boolean commaSeen =
                after.values().stream().anyMatch(column -> column.typed().isIn(Notation.Family.DECIMAL_COMMA));
        typeAnew(untyped, commaSeen).forEach(column -> after.put(column.slot(), column));
        return fields.keySet().stream()
                .map(slot -> Objects.requireNonNull(after.get(slot)))
                .toList();
    }

    /** Empty if the column has to be typed anew. */
    private Optional<StoredColumn> withNewRows(StoredColumn column, Seen seen) throws SQLException {
        TypedColumn typed = column.typed();
        long values = column.values() + seen.values();
        Instant strayAt = column.strayAt();
        if (typed instanceof Spelled spelled && seen.misfits() > 0) {
            long strays = spelled.strays() + seen.misfits();
            if (spelled.strays() == 0
                    || column.typedOn() < TextColumn.SAMPLE
                    || !Typing.areStrays(column.field(), strays, values)) {
                return Optional.empty();
            }
            String stray = text(column.slot(), column.field(), newRows())
                    .attempt(spelled.notation())
                    .example();
            typed = new Spelled(column.field(), spelled.notation(), strays, stray);
            strayAt = written;
        } else if (!(typed instanceof Spelled) && mayHaveChanged(column, seen, values)) {
            return Optional.empty();
        }
        return Optional.of(new StoredColumn(
                column.slot(), typed, column.typedOn(), values, Math.max(column.scale(), seen.scale()), strayAt));
    }

    /** The first values decide whether it is text. A doubt can be settled by any, and is looked at as they grow by a tenth. */
    private static boolean mayHaveChanged(StoredColumn column, Seen seen, long values) {
        if (column.typed() instanceof TypedColumn.Empty) {
            return seen.cells() > 0;
        }
        return seen.values() > 0
                && (column.typedOn() < TextColumn.SAMPLE
                        || (column.typed() instanceof TypedColumn.Unreadable && values * 10 >= column.typedOn() * 11));
    }

    private List<StoredColumn> typeAnew(Map<Integer, FileColumn> fields, boolean commaSeen) throws SQLException {
        List<TextColumn> texts = fields.entrySet().stream()
                .map(field -> text(field.getKey(), field.getValue(), rows))
                .toList();
        Iterator<TypedColumn> types = Typing.of(texts, config, commaSeen).iterator();
        List<StoredColumn> columns = new ArrayList<>();
        for (int slot : fields.keySet()) {
            StoredColumn column = new StoredColumn(slot, types.next(), 0, 0, 0, written);
            if (column.typed() instanceof Spelled spelled) {
                convert(column, spelled);
            }
            columns.add(column);
        }
        Map<Integer, Seen> all = look(columns, rows);
        return columns.stream()
                .map(column -> {
                    Seen seen = all.getOrDefault(column.slot(), new Seen(0, 0, 0, 0));
                    return new StoredColumn(
                            column.slot(), column.typed(), seen.values(), seen.values(), seen.scale(), written);
                })
                .toList();
    }

    private void convert(StoredColumn column, Spelled spelled) throws SQLException {
        Notation notation = spelled.notation();
        String cell = StoredColumn.cell(column.slot());
        String value = spelled.strays() > 0
                ? notation.convertIfFitting(cell)
                : "CASE WHEN " + TextColumn.isValue(cell) + " THEN " + notation.convert(cell) + " END";
        duck.run("ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s BOOLEAN".formatted(rows, column.value()));
        duck.run("ALTER TABLE %s ALTER COLUMN %s TYPE %s USING %s"
                .formatted(rows, column.value(), notation.type(), value));
    }

    /** By their slots, for those columns whose type depends on their values. */
    private Map<Integer, Seen> look(List<StoredColumn> all, String among) throws SQLException {
        List<StoredColumn> columns =
                all.stream().filter(ColumnTypes::dependsOnValues).toList();
        if (columns.isEmpty()) {
            return Map.of();
        }
        StringJoiner counts = new StringJoiner(", ", "SELECT ", " FROM " + among);
        for (StoredColumn column : columns) {
            String cell = StoredColumn.cell(column.slot());
            String value = "CASE WHEN " + TextColumn.isValue(cell);
            counts.add("count(" + cell + ")")
                    .add("count(" + value + " THEN 1 END)")
                    .add(
                            column.typed() instanceof Spelled
                                    ? "count(%s AND %s IS NULL THEN 1 END)".formatted(value, column.value())
                                    : "0")
                    .add(
                            column.isDecimal()
                                    ? "coalesce(max(length(regexp_extract(%s, '[%s](\\d*)', 1))), 0)"
                                            .formatted(
                                                    cell,
                                                    column.typed().isIn(Notation.Family.DECIMAL_COMMA) ? "," : ".")
                                    : "0");
        }
        Iterator<Long> found =
                duck.rows(counts.toString()).get(0).stream().map(Long::valueOf).iterator();
        Map<Integer, Seen> seen = new HashMap<>();
        columns.forEach(column -> seen.put(
                column.slot(),
                new Seen(found.next(), found.next(), found.next(), found.next().intValue())));
        return seen;
    }

    private static boolean dependsOnValues(StoredColumn column) {
        TypedColumn typed = column.typed();
        boolean isText = typed instanceof TypedColumn.Text || typed instanceof TypedColumn.Quoted;
        return !(typed instanceof TypedColumn.Known
                || typed instanceof TypedColumn.Nested
                || (isText && column.typedOn() >= TextColumn.SAMPLE));
    }

    private String newRows() {
        return "(FROM " + rows + " WHERE batch = " + batch + ")";
    }

    private TextColumn text(int slot, FileColumn field, String among) {
        return new TextColumn(duck, field, among, StoredColumn.cell(slot), fileNames);
    }
}
