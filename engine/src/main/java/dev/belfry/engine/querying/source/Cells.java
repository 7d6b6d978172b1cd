package dev.belfry.engine.querying.source;

import dev.belfry.engine.querying.source.Column.Kind;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What kind a driver's column is, and how to read it without the JVM's zone getting in. */
final class Cells {
    interface Reader {
        @Nullable
        Object read(ResultSet result, int column) throws SQLException;
    }

    private Cells() {}

    static Kind kind(Syntax syntax, String typeName, int jdbcType) {
        return switch (typeName.toUpperCase(Locale.ROOT)) {
            case "TIMESTAMPTZ", "TIMESTAMPLTZ", "TIMESTAMP WITH TIME ZONE" -> Kind.INSTANT;
            case "TIMESTAMP" -> syntax == Syntax.MYSQL ? Kind.INSTANT : Kind.WALL_CLOCK;
            case "DATETIME", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> Kind.WALL_CLOCK;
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

    static Reader reader(Syntax syntax, Column column, int jdbcType) {
        return switch (column.kind()) {
            case TEXT ->
                jdbcType == Types.CHAR
                        ? then(ResultSet::getString, text -> ((String) text).stripTrailing())
                        : ResultSet::getString;
            case OTHER -> ResultSet::getString;
            case BOOLEAN -> (result, i) -> orNull(result.getBoolean(i), result);
            case DECIMAL ->
                syntax == Syntax.SNOWFLAKE ? ResultSet::getBigDecimal : then(ResultSet::getObject, Cells::decimal);
            case FLOAT ->
                then(
                        ResultSet::getObject,
                        number -> number instanceof Double ? number : Double.valueOf(number.toString()));
            case INSTANT, WALL_CLOCK, DATE ->
                syntax == Syntax.SNOWFLAKE ? legacyTime(column.kind()) : time(syntax, column.kind());
        };
    }

    private static Reader time(Syntax syntax, Kind kind) {
        if (kind == Kind.DATE) {
            return (result, i) -> result.getObject(i, LocalDate.class);
        }
        if (syntax == Syntax.DUCKDB && kind == Kind.INSTANT) {
            // The driver's own conversion goes through the JVM's zone, and costs more than all the rest of a row.
            return (result, i) -> orNull(Instant.EPOCH.plus(result.getLong(i), ChronoUnit.MICROS), result);
        }
        Reader clock = (result, i) -> result.getObject(i, LocalDateTime.class);
        if (kind == Kind.WALL_CLOCK) {
            return clock;
        }
        if (syntax == Syntax.TRINO) {
            return then(
                    (result, i) -> result.getObject(i, ZonedDateTime.class),
                    time -> ((ZonedDateTime) time).toInstant());
        }
        // MySQL sends an instant as the wall clock of the session, which is in UTC.
        return syntax == Syntax.MYSQL
                ? then(clock, time -> ((LocalDateTime) time).toInstant(ZoneOffset.UTC))
                : then(
                        (result, i) -> result.getObject(i, OffsetDateTime.class),
                        time -> ((OffsetDateTime) time).toInstant());
    }

    /** Snowflake's driver does not know java.time. */
    private static Reader legacyTime(Kind kind) {
        if (kind == Kind.DATE) {
            return then(ResultSet::getString, text -> LocalDate.parse((String) text));
        }
        Calendar utc = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
        Reader instant = then((result, i) -> result.getTimestamp(i, utc), time -> ((Timestamp) time).toInstant());
        return kind == Kind.INSTANT
                ? instant
                : then(instant, time -> LocalDateTime.ofInstant((Instant) time, ZoneOffset.UTC));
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

    private static @Nullable Object orNull(Object value, ResultSet result) throws SQLException {
        return result.wasNull() ? null : value;
    }

    private static Reader then(Reader reader, UnaryOperator<Object> convert) {
        return (result, i) -> {
            Object value = reader.read(result, i);
            return value == null ? null : convert.apply(value);
        };
    }
}
