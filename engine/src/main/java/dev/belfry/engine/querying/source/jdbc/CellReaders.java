package dev.belfry.engine.querying.source.jdbc;

import dev.belfry.engine.querying.source.Column.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What kind a driver's column is, and how to read it without the JVM's zone getting in. */
public final class CellReaders {
    public interface Reader {
        @Nullable
        Object read(ResultSet result, int column) throws SQLException;
    }

    private CellReaders() {}

    public static Kind kind(String typeName, int jdbcType) {
        return switch (typeName.toUpperCase(Locale.ROOT)) {
            case "TIMESTAMPTZ", "TIMESTAMPLTZ", "TIMESTAMP WITH TIME ZONE" -> Kind.INSTANT;
            case "TIMESTAMP", "DATETIME", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> Kind.WALL_CLOCK;
            case "HUGEINT", "UHUGEINT", "UBIGINT", "UINTEGER", "USMALLINT", "UTINYINT", "YEAR" -> Kind.DECIMAL;
            case "JSON", "VARIANT", "OBJECT", "ARRAY", "MONEY", "BIT" -> Kind.OTHER;
            case "UUID", "ENUM" -> Kind.TEXT;
            default -> kind(jdbcType);
        };
    }

    private static Kind kind(int jdbcType) {
        return switch (jdbcType) {
            case Types.CHAR,
                    Types.VARCHAR,
                    Types.LONGVARCHAR,
                    Types.NCHAR,
                    Types.NVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.CLOB -> Kind.TEXT;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL ->
                Kind.DECIMAL;
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> Kind.FLOAT;
            case Types.BOOLEAN, Types.BIT -> Kind.BOOLEAN;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Kind.INSTANT;
            case Types.TIMESTAMP -> Kind.WALL_CLOCK;
            case Types.DATE -> Kind.DATE;
            default -> Kind.OTHER;
        };
    }

    public static Reader reader(Kind kind, int jdbcType) {
        return switch (kind) {
            case TEXT ->
                jdbcType == Types.CHAR
                        ? then(ResultSet::getString, text -> ((String) text).stripTrailing())
                        : ResultSet::getString;
            case OTHER -> ResultSet::getString;
            case BOOLEAN -> (result, i) -> orNull(result.getBoolean(i), result);
            case DECIMAL -> then(ResultSet::getObject, CellReaders::decimal);
            case FLOAT ->
                then(
                        ResultSet::getObject,
                        number -> number instanceof Double ? number : Double.valueOf(number.toString()));
            case INSTANT -> as(OffsetDateTime.class, OffsetDateTime::toInstant);
            case WALL_CLOCK -> (result, i) -> result.getObject(i, LocalDateTime.class);
            case DATE -> (result, i) -> result.getObject(i, LocalDate.class);
        };
    }

    /** Asks the driver for this type, and converts what is not NULL. */
    public static <T> Reader as(Class<T> type, Function<T, Object> convert) {
        return then((result, i) -> result.getObject(i, type), value -> convert.apply(type.cast(value)));
    }

    private static Object decimal(Object number) {
        if (number instanceof Long
                || number instanceof Integer
                || (number instanceof BigInteger big && big.bitLength() < Long.SIZE)) {
            return BigDecimal.valueOf(((Number) number).longValue());
        }
        // PostgreSQL's NUMERIC holds NaN and the infinities, which arrive as doubles.
        return number instanceof BigDecimal || number instanceof Double ? number : new BigDecimal(number.toString());
    }

    public static @Nullable Object orNull(Object value, ResultSet result) throws SQLException {
        return result.wasNull() ? null : value;
    }

    public static Reader then(Reader reader, UnaryOperator<Object> convert) {
        return (result, i) -> {
            Object value = reader.read(result, i);
            return value == null ? null : convert.apply(value);
        };
    }
}
