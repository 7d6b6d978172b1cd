package dev.belfry.engine.querying.source;

import dev.belfry.rules.sql.Syntax;

final class TrinoDialect extends AnsiDialect {
    @Override
    public Syntax syntax() {
        return Syntax.TRINO;
    }

    @Override
    public boolean hasIndexes() {
        return false;
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        if (kind == Column.Kind.DATE) {
            return "(date_diff('day', DATE '1970-01-01', " + time + ") * 86400000000)";
        }
        // A double holds the microseconds of any time up to the year 2200.
        return "CAST(round(to_unixtime(" + time + ") * 1000000) AS BIGINT)";
    }

    @Override
    String instant(String utcClock) {
        return "TIMESTAMP '" + utcClock + " UTC'";
    }

    @Override
    String type(Column.Kind kind) {
        return switch (kind) {
            case INSTANT -> "TIMESTAMP(6) WITH TIME ZONE";
            case WALL_CLOCK -> "TIMESTAMP(6)";
            default -> super.type(kind);
        };
    }
}
