package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.typing.ColumnType.Kind;
import dev.belfry.engine.querying.source.files.typing.Notation.Family;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Keeps the types of a table's columns true as rows come and go. Only the new rows are looked at, unless they do not
 * agree with a type.
 *
 * @param zone of syslog times without an offset
 * @param rows the table of stored rows
 * @param batch what the new rows have in its column {@code batch}
 * @param written when their files were last written
 * @param fileNames by their ids
 */
public record ColumnTypes(
        DuckDbStatements duck,
        FileTable config,
        ZoneId zone,
        String rows,
        int batch,
        Instant written,
        Map<Integer, String> fileNames) {

    /** What some rows have in one column. */
    private record Counts(long cells, long values, long misfits, int scale) {
        static final Counts NONE = new Counts(0, 0, 0, 0);
    }

    /** @param removed whether rows were removed, among which may be the value that a column found fault with */
    public List<StoredColumn> update(Collection<FileColumn> fields, Collection<StoredColumn> before, boolean removed)
            throws SQLException {
        List<StoredColumn> kept = before.stream()
                .filter(column -> !removed || column.type().fault().isEmpty())
                .toList();
        Map<FileColumn, StoredColumn> after = new HashMap<>();
        Map<FileColumn, Counts> added = count(kept, newRows());
        for (StoredColumn column : kept) {
            withNewRows(column, added.getOrDefault(column.field(), Counts.NONE))
                    .ifPresent(still -> after.put(still.field(), still));
        }
        after.keySet().retainAll(Set.copyOf(fields));
        boolean commaSeen =
                after.values().stream().anyMatch(column -> column.type().isConvertedFrom(Family.DECIMAL_COMMA));
        typeAnew(fields.stream().filter(field -> !after.containsKey(field)).toList(), commaSeen)
                .forEach(column -> after.put(column.field(), column));
        return fields.stream()
                .map(field -> Objects.requireNonNull(after.get(field)))
                .toList();
    }

    /** Empty if the column has to be typed anew. */
    private Optional<StoredColumn> withNewRows(StoredColumn column, Counts added) throws SQLException {
        ColumnType type = column.type();
        long values = column.values() + added.values();
        long strays = type.strays() + added.misfits();
        boolean typedOnFew = column.typedOn() < TextColumn.SAMPLE;
        boolean inDoubt = switch (type.kind()) {
            case FIXED -> false;
            case EMPTY -> added.cells() > 0;
            case TEXT -> added.values() > 0 && typedOnFew;
            // Any new value may settle it, so it is tried again each time that its values have grown by a tenth.
            case UNREADABLE -> added.values() > 0 && (typedOnFew || values * 10 >= column.typedOn() * 11);
            case CONVERTED ->
                added.misfits() > 0
                        && (type.strays() == 0 || typedOnFew || !Typing.areStrays(column.field(), strays, values));
        };
        if (inDoubt) {
            return Optional.empty();
        }
        if (added.misfits() > 0) {
            String stray =
                    text(column.field(), newRows()).attempt(type.notation()).example();
            type = new ColumnType(type.kind(), type.notation(), strays, stray);
        }
        return Optional.of(new StoredColumn(
                column.field(),
                type,
                column.typedOn(),
                values,
                Math.max(column.scale(), added.scale()),
                added.misfits() > 0 ? written : column.strayAt()));
    }

    private List<StoredColumn> typeAnew(List<FileColumn> fields, boolean commaElsewhere) throws SQLException {
        Map<FileColumn, ColumnType> types = new LinkedHashMap<>();
        for (FileColumn field : fields) {
            types.put(field, new Typing(text(field, rows), config, zone, commaElsewhere).find());
        }
        boolean commaHere = types.values().stream().anyMatch(type -> type.isConvertedFrom(Family.DECIMAL_COMMA));
        List<StoredColumn> columns = new ArrayList<>();
        for (Map.Entry<FileColumn, ColumnType> found : types.entrySet()) {
            FileColumn field = found.getKey();
            ColumnType type = commaHere && found.getValue().isConvertedFrom(Family.DECIMAL_POINT)
                    ? new Typing(text(field, rows), config, zone, true).find()
                    : found.getValue();
            if (type.kind() == Kind.CONVERTED) {
                convert(field, type);
            }
            columns.add(new StoredColumn(field, type, 0, 0, 0, written));
        }
        Map<FileColumn, Counts> all = count(columns, rows);
        columns.replaceAll(column -> {
            Counts counts = all.getOrDefault(column.field(), Counts.NONE);
            return new StoredColumn(
                    column.field(), column.type(), counts.values(), counts.values(), counts.scale(), written);
        });
        return columns;
    }

    private void convert(FileColumn field, ColumnType type) throws SQLException {
        String cell = StoredColumn.cell(field);
        String value = type.strays() > 0
                ? type.notation().convertIfFitting(cell)
                : "CASE WHEN " + TextColumn.isValue(cell) + " THEN "
                        + type.notation().convert(cell) + " END";
        duck.run(
                "ALTER TABLE %1$s ADD COLUMN IF NOT EXISTS %2$s BOOLEAN; ALTER TABLE %1$s ALTER COLUMN %2$s TYPE %3$s USING %4$s"
                        .formatted(
                                rows, StoredColumn.value(field), type.notation().type(), value));
    }

    /** For those columns whose type depends on their values. The first values alone decide that a column is text. */
    private Map<FileColumn, Counts> count(List<StoredColumn> all, String among) throws SQLException {
        List<StoredColumn> columns = all.stream()
                .filter(column -> column.type().kind() != Kind.FIXED)
                .filter(column -> column.type().kind() != Kind.TEXT || column.typedOn() < TextColumn.SAMPLE)
                .toList();
        if (columns.isEmpty()) {
            return Map.of();
        }
        StringJoiner sql = new StringJoiner(", ", "SELECT ", " FROM " + among);
        for (StoredColumn column : columns) {
            String cell = StoredColumn.cell(column.field());
            String isValue = TextColumn.isValue(cell);
            String isMisfit = isValue + " AND " + StoredColumn.value(column.field()) + " IS NULL";
            String mark = column.type().isConvertedFrom(Family.DECIMAL_COMMA) ? "," : ".";
            sql.add("count(" + cell + ")")
                    .add("count(CASE WHEN " + isValue + " THEN 1 END)")
                    .add(column.type().kind() == Kind.CONVERTED ? "count(CASE WHEN " + isMisfit + " THEN 1 END)" : "0")
                    .add(
                            column.isDecimal()
                                    ? "coalesce(max(length(regexp_extract(%s, '[%s](\\d*)', 1))), 0)"
                                            .formatted(cell, mark)
                                    : "0");
        }
        Iterator<Long> found =
                duck.rows(sql.toString()).get(0).stream().map(Long::valueOf).iterator();
        Map<FileColumn, Counts> counts = new HashMap<>();
        columns.forEach(column -> counts.put(
                column.field(),
                new Counts(
                        found.next(), found.next(), found.next(), found.next().intValue())));
        return counts;
    }

    private String newRows() {
        return "(FROM " + rows + " WHERE batch = " + batch + ")";
    }

    private TextColumn text(FileColumn field, String among) {
        return new TextColumn(duck, field, among, fileNames);
    }
}
