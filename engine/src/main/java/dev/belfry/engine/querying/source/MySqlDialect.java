package dev.belfry.engine.querying.source;

import dev.belfry.rules.sql.Syntax;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

final class MySqlDialect extends AnsiDialect {
    @Override
    public Syntax syntax() {
        return Syntax.MYSQL;
    }

    /** The cost is the number of rows to examine, which is NULL if there are none. */
    @Override
    public Explain explain() {
        return new Explain("EXPLAIN FORMAT=TRADITIONAL ", row -> {
            int rows = row.columns().stream().map(Column::name).toList().indexOf("rows");
            return rows >= 0 && "SUBQUERY".equals(row.text(1))
                    ? Optional.of(new Explain.Cost(number(row, 0), number(row, rows)))
                    : Optional.empty();
        });
    }

    private static long number(ResultRow row, int column) {
        return Long.parseLong(Objects.requireNonNullElse(row.text(column), "0"));
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        return "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', " + time + ")";
    }

    @Override
    String table(List<Column> columns, List<List<String>> rows) {
        return union(columns, rows);
    }

    @Override
    String exactDivision() {
        return "DIV";
    }

    /** The session is in UTC. */
    @Override
    String instant(String utcClock) {
        return wallClock(utcClock);
    }

    @Override
    String type(Column.Kind kind) {
        return switch (kind) {
            case TEXT, OTHER -> "CHAR";
            case FLOAT -> "DOUBLE";
            case BOOLEAN -> "SIGNED";
            case INSTANT, WALL_CLOCK -> "DATETIME(6)";
            case DECIMAL, DATE -> super.type(kind);
        };
    }
}
