package dev.belfry.engine.querying.source;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The current row of a result, valid only until the next. Columns count from 0. */
public final class ResultRow {
    private final List<Column> columns;
    private final @Nullable Object[] values;

    public ResultRow(List<Column> columns) {
        this.columns = List.copyOf(columns);
        this.values = new Object[columns.size()];
    }

    /** For the source, as it moves on to the next row. */
    public void set(int column, @Nullable Object value) {
        values[column] = value;
    }

    public List<Column> columns() {
        return columns;
    }

    /**
     * By the column's kind: String, BigDecimal, Double (which may be NaN), Boolean, Instant, LocalDateTime or LocalDate.
     * A DECIMAL that is NaN or infinite is a Double. No value depends on the zone of the JVM or the database.
     */
    public @Nullable Object value(int column) {
        return values[column];
    }

    /** The value as a key or a person sees it, spelled the same on every database. */
    public @Nullable String text(int column) {
        return spell(values[column]);
    }

    /** How {@link #text} spells a value. */
    public static @Nullable String spell(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        } else if (value instanceof Double number && Double.isFinite(number)) {
            return spell(BigDecimal.valueOf(number));
        } else if (value instanceof LocalDateTime clock) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(clock);
        }
        return value == null ? null : value.toString();
    }
}
