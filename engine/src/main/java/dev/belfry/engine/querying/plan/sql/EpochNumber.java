package dev.belfry.engine.querying.plan.sql;

import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;

/** A number that is an epoch time, on DuckDB. Its size shows its unit: seconds up to the year 5138, and so on. */
public record EpochNumber(String sql) {
    /** A smaller number is no time since 1973. It may well be a date, as 20240301 or a spreadsheet's day number. */
    public static final long SMALLEST = 100_000_000;

    private static final List<Long> UNIT_ENDS =
            List.of(100_000_000_000L, 100_000_000_000_000L, 100_000_000_000_000_000L);

    /** The SQL of its instant. */
    public String instant() {
        return ("make_timestamptz(TRY_CAST(CASE WHEN %1$s < %2$s THEN %1$s * 1000000::BIGINT WHEN %1$s < %3$s THEN %1$s * 1000::BIGINT"
                        + " WHEN %1$s < %4$s THEN %1$s ELSE %1$s // 1000 END AS BIGINT))")
                .formatted(sql, UNIT_ENDS.get(0), UNIT_ENDS.get(1), UNIT_ENDS.get(2));
    }

    /** A condition on the bare number that every row from this time meets, so that DuckDB skips blocks of older rows. */
    String notLongBefore(Instant start) {
        StringJoiner anyUnit = new StringJoiner(" OR ", "(", ")");
        String from = String.valueOf(start.getEpochSecond() - 1);
        for (long end : UNIT_ENDS) {
            anyUnit.add("(%1$s >= %2$s AND %1$s < %3$s)".formatted(sql, from, end));
            from += "000";
        }
        return anyUnit.add(sql + " >= " + from).toString();
    }
}
