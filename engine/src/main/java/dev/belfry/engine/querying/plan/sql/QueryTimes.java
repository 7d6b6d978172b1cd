package dev.belfry.engine.querying.plan.sql;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.rules.sql.SqlVariables;
import dev.belfry.rules.sql.Tokens;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills a query's {@code ${window_start}}, {@code ${window_end}} and {@code ${now}}. They are instants, unless the
 * query's times are those of a local clock, which the database would take for UTC.
 */
public final class QueryTimes {
    private QueryTimes() {}

    public static String fill(String query, Span span, Instant now, @Nullable TimeColumn time, Dialect dialect) {
        Instant start = Objects.requireNonNullElse(span.start(), Instant.EPOCH);
        Instant end = Objects.requireNonNullElse(span.end(), now);
        if (time == null || !time.isLocal() || convertsZones(Tokens.of(dialect.syntax(), query))) {
            return fill(query, start, end, now, dialect);
        }
        TimeColumn clock = new TimeColumn(time.sql(), Column.Kind.WALL_CLOCK, time.zone());
        return fill(
                query,
                clock.lower(start, span),
                clock.upper(end, span),
                LocalDateTime.ofInstant(now, time.zone()),
                dialect);
    }

    private static String fill(String query, Object start, Object end, Object now, Dialect dialect) {
        return SqlVariables.fillTimes(
                dialect.syntax(), query, dialect.literal(start), dialect.literal(end), dialect.literal(now));
    }

    private static boolean convertsZones(Tokens query) {
        return IntStream.range(0, query.size())
                .anyMatch(i -> query.is(i + 1, "(")
                        ? Stream.of("timezone", "convert_timezone", "convert_tz")
                                .anyMatch(name -> query.is(i, name))
                        : query.is(i, "at") && query.is(i + 1, "time"));
    }
}
