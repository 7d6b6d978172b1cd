package dev.belfry.engine.querying.source;

import dev.belfry.rules.sql.Syntax;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class PostgresDialect extends AnsiDialect {
    /** The top node of a subquery's plan, with its total cost. */
    private static final Pattern SUBQUERY = Pattern.compile(" {4}->.*?\\(cost=[\\d.]+?\\.\\.(\\d+\\.\\d+)");

    @Override
    public Syntax syntax() {
        return Syntax.POSTGRES;
    }

    @Override
    public Explain explain() {
        return new Explain("EXPLAIN ", row -> {
            Matcher node = SUBQUERY.matcher(String.valueOf(row.text(0)));
            return node.lookingAt()
                    ? Optional.of(new Explain.Cost(0, Double.parseDouble(node.group(1))))
                    : Optional.empty();
        });
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        // EXTRACT gives a slow NUMERIC. A double is exact to the microsecond from the year 1900 to 2100.
        return "CAST(DATE_PART('epoch', " + time + ") * 1000000 AS BIGINT)";
    }
}
