package dev.belfry.engine.querying.source;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The current row of a result, valid only until the next. Columns count from 0. */
public interface ResultRow {
    List<Column> columns();

    /**
     * By the column's kind: String, BigDecimal, Double (which may be NaN), Boolean, Instant, LocalDateTime or LocalDate.
     * A DECIMAL that is NaN or infinite is a Double. No value depends on the zone of the JVM or the database.
     */
    @Nullable
    Object value(int column);

    /** The value as a key or a person sees it, spelled the same on every database. */
    @Nullable
    String text(int column);

    /** How {@link #text} spells a value. */
    static @Nullable String spell(@Nullable Object value) {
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
