package dev.belfry.engine.querying.source;

import dev.belfry.rules.sql.Syntax;
import java.time.LocalDate;

final class SnowflakeDialect extends AnsiDialect {
    /** A plain cast would read a literal in whichever input format the account has chosen. */
    private static final String CLOCK_FORMAT = "YYYY-MM-DD HH24:MI:SS.FF6";

    @Override
    public Syntax syntax() {
        return Syntax.SNOWFLAKE;
    }

    @Override
    public boolean hasIndexes() {
        return false;
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        return "DATE_PART(EPOCH_MICROSECOND, " + (kind == Column.Kind.DATE ? cast(time, Column.Kind.WALL_CLOCK) : time)
                + ")";
    }

    @Override
    String instant(String utcClock) {
        return "TO_TIMESTAMP_LTZ('" + utcClock + " +00:00', '" + CLOCK_FORMAT + " TZH:TZM')";
    }

    @Override
    String wallClock(String clock) {
        return "TO_TIMESTAMP_NTZ('" + clock + "', '" + CLOCK_FORMAT + "')";
    }

    @Override
    String date(LocalDate date) {
        return "TO_DATE('" + date + "', 'YYYY-MM-DD')";
    }

    @Override
    String floating(double number) {
        return cast("'" + String.valueOf(number).replace("Infinity", "inf") + "'", Column.Kind.FLOAT);
    }

    /** A bare TIMESTAMP is whichever type the account has chosen. */
    @Override
    String type(Column.Kind kind) {
        return switch (kind) {
            case INSTANT -> "TIMESTAMP_LTZ";
            case WALL_CLOCK -> "TIMESTAMP_NTZ";
            default -> super.type(kind);
        };
    }
}
