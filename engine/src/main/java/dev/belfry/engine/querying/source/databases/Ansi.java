package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.jdbc.JdbcSessions;
import dev.belfry.engine.querying.source.jdbc.JdbcSource;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database that speaks standard SQL, through a driver in {@code drivers/}. Every other says where it differs. */
class Ansi implements Dialect {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private final Syntax syntax;

    Ansi(Syntax syntax) {
        this.syntax = syntax;
    }

    /** Makes no connection. */
    Source open(SourceConfig source, Host host) {
        return new JdbcSource(source, this, () -> sessions(source, host), host.scrub());
    }

    JdbcSessions sessions(SourceConfig source, Host host) {
        return new DriverJars((SourceConfig.Jdbc) source.connection().get(), host.home());
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public Arithmetic arithmetic() {
        return Arithmetic.UNKNOWN;
    }

    @Override
    public boolean hasIndexes() {
        return true;
    }

    @Override
    public String literal(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof String text) {
            return syntax().literal(text);
        } else if (value instanceof Boolean truth) {
            return truth ? "TRUE" : "FALSE";
        } else if (value instanceof Double number) {
            return floating(number);
        } else if (value instanceof Number number) {
            return decimal(new BigDecimal(number.toString()));
        } else if (value instanceof Instant instant) {
            return instant(CLOCK.format(instant.atOffset(ZoneOffset.UTC)));
        } else if (value instanceof LocalDateTime clock) {
            return wallClock(CLOCK.format(clock));
        } else if (value instanceof LocalDate date) {
            return date(date);
        }
        throw new IllegalArgumentException(
                "no SQL literal for " + value.getClass().getName());
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        String epoch = literal(kind == Column.Kind.INSTANT ? Instant.EPOCH : LocalDate.EPOCH.atStartOfDay());
        String since = "(%s - %s) DAY(9) TO SECOND(6)"
                .formatted(kind == Column.Kind.DATE ? cast(time, Column.Kind.WALL_CLOCK) : "(" + time + ")", epoch);
        return "CAST(CAST(%s AS INTERVAL SECOND(12, 6)) * 1000000 AS BIGINT)".formatted(since);
    }

    @Override
    public String floorDiv(String dividend, long divisor) {
        return "(" + multipleBelow(dividend, divisor) + " " + exactDivision() + " " + divisor + ")";
    }

    @Override
    public String countIf(String condition) {
        return "COUNT(CASE WHEN " + condition + " THEN 1 END)";
    }

    @Override
    public String limit(String select, long rows) {
        return select + (syntax() == Syntax.ANSI ? "\nFETCH FIRST " + rows + " ROWS ONLY" : "\nLIMIT " + rows);
    }

    @Override
    public String inlineRows(List<Column> columns, List<List<@Nullable Object>> rows) {
        if (rows.isEmpty()) {
            return "SELECT * FROM (" + table(columns, List.of(typed(columns, null))) + ") no_rows WHERE 1 = 0";
        }
        return table(columns, rows.stream().map(row -> typed(columns, row)).toList());
    }

    /** A SELECT of at least one row of SQL expressions. */
    String table(List<Column> columns, List<List<String>> rows) {
        String values =
                rows.stream().map(row -> "(" + String.join(", ", row) + ")").collect(Collectors.joining(", "));
        String names =
                columns.stream().map(column -> syntax().quote(column.name())).collect(Collectors.joining(", "));
        return "SELECT * FROM (VALUES " + values + ") AS inline_rows (" + names + ")";
    }

    /** The same for a database without VALUES in FROM. */
    final String union(List<Column> columns, List<List<String>> rows) {
        StringJoiner first = new StringJoiner(", ", "SELECT ", "");
        for (int i = 0; i < columns.size(); i++) {
            first.add(
                    rows.get(0).get(i) + " AS " + syntax().quote(columns.get(i).name()));
        }
        Stream<String> others = rows.stream().skip(1).map(row -> "SELECT " + String.join(", ", row));
        return Stream.concat(Stream.of(first.toString()), others).collect(Collectors.joining(" UNION ALL "));
    }

    /** Division truncates on some databases and rounds on others. Of a multiple of the divisor it is exact on all. */
    static String multipleBelow(String dividend, long divisor) {
        return "((%1$s) - MOD(MOD(%1$s, %2$s) + %2$s, %2$s))".formatted(dividend, divisor);
    }

    /** The operator that divides integers without going through floating point. */
    String exactDivision() {
        return "/";
    }

    String floating(double number) {
        return cast("'" + number + "'", Column.Kind.FLOAT);
    }

    String decimal(BigDecimal number) {
        // After a minus sign, a bare negative number would begin a comment.
        return number.signum() < 0 ? "(" + number.toPlainString() + ")" : number.toPlainString();
    }

    String instant(String utcClock) {
        return "TIMESTAMP WITH TIME ZONE '" + utcClock + "+00:00'";
    }

    String wallClock(String clock) {
        return "TIMESTAMP '" + clock + "'";
    }

    String date(LocalDate date) {
        return "DATE '" + date + "'";
    }

    String type(Column.Kind kind) {
        return switch (kind) {
            case TEXT, OTHER -> "VARCHAR";
            case DECIMAL -> "DECIMAL(18, 0)";
            case FLOAT -> "DOUBLE PRECISION";
            case BOOLEAN -> "BOOLEAN";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE";
            case WALL_CLOCK -> "TIMESTAMP";
            case DATE -> "DATE";
        };
    }

    final String cast(String expression, Column.Kind kind) {
        return "CAST(" + expression + " AS " + type(kind) + ")";
    }

    private List<String> typed(List<Column> columns, @Nullable List<@Nullable Object> row) {
        List<String> cells = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Object value = row == null ? null : row.get(i);
            cells.add(value == null ? cast("NULL", columns.get(i).kind()) : literal(value));
        }
        return cells;
    }
}
