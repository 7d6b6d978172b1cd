package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stretch of a table that is read: from {@code start} to its newest row that is not in the future. */
record RecentRows(
        Source source,
        String table,
        List<NamedColumn> fields,
        NamedColumn time,
        Instant start,
        Instant newest,
        Instant now) {
    private static final int TIMES_TRIED = 3;
    private static final List<Pattern> LIKELY_TIMES = Stream.of(
                    "finish(ed)?|complet(ed|ion)|end(ed)?",
                    "loaded|ingested|inserted|received|logged",
                    "created|event|occurred|timestamp|ts",
                    "start(ed)?|updated|modified")
            .map(Pattern::compile)
            .toList();
    private static final Pattern UNLIKELY_TIME =
            Pattern.compile("deleted|cancell?ed|expir.*|due|birth.*|dob|next|valid|until|scheduled");

    static RecentRows find(Source source, String table, List<NamedColumn> fields, Suggester.Request request) {
        List<NamedColumn> times = times(fields, request.time());
        for (NamedColumn time : times) {
            Instant last = newest(source, table, time, Span.through(null, request.now()));
            if (last != null) {
                return new RecentRows(source, table, fields, time, last.minus(request.history()), last, request.now());
            }
        }
        requireRows(source, table, request);
        throw new IllegalArgumentException(
                request.table() + " has no row with a past time in " + names(times) + "; choose a column with --time");
    }

    Dialect dialect() {
        return source.dialect();
    }

    /** "FROM ... WHERE ...", to which "AND ..." may be added. */
    String rows() {
        return rows(table, time, Span.through(start, newest), dialect());
    }

    /** The time of a row, in whole units since the epoch. */
    String timeIn(Duration unit) {
        return dialect().floorDiv(dialect().epochMicros(time.sql(), time.kind()), unit.toNanos() / 1_000);
    }

    /** Reads at most so many rows. */
    void read(String select, int limit, Consumer<ResultRow> eachRow) {
        source.query(dialect().limit(select, limit), limit, eachRow);
    }

    /** NaN for NULL. */
    static double number(ResultRow row, int column) {
        return row.value(column) instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    private static @Nullable Instant newest(Source source, String table, NamedColumn time, Span span) {
        AtomicReference<@Nullable Object> greatest = new AtomicReference<>();
        source.query(
                "SELECT MAX(" + time.sql() + ") " + rows(table, time, span, source.dialect()),
                1,
                row -> greatest.set(row.value(0)));
        Object value = greatest.get();
        return value == null ? null : inUtc(time).instant(value, span);
    }

    private static String rows(String table, NamedColumn time, Span span, Dialect dialect) {
        return "FROM " + table + " WHERE " + String.join(" AND ", inUtc(time).bounds(span, dialect));
    }

    private static TimeColumn inUtc(NamedColumn time) {
        return new TimeColumn(time.sql(), time.kind(), ZoneOffset.UTC);
    }

    private static List<NamedColumn> times(List<NamedColumn> fields, @Nullable String chosen) {
        if (chosen == null) {
            return fields.stream()
                    .filter(field -> field.kind().isTime())
                    .sorted(Comparator.comparing((NamedColumn field) -> field.says(UNLIKELY_TIME))
                            .thenComparing(field -> field.kind() == Column.Kind.DATE)
                            .thenComparing(field -> ColumnRoles.rank(field, LIKELY_TIMES)))
                    .limit(TIMES_TRIED)
                    .toList();
        }
        NamedColumn time = NamedColumn.named(chosen, fields);
        if (!time.kind().isTime()) {
            throw new IllegalArgumentException(time.name() + " is neither a timestamp nor a date");
        }
        return List.of(time);
    }

    static void requireRows(Source source, String table, Suggester.Request request) {
        AtomicBoolean hasRows = new AtomicBoolean();
        source.query(source.dialect().limit("SELECT 1 FROM " + table, 1), 1, row -> hasRows.set(true));
        if (!hasRows.get()) {
            throw new IllegalArgumentException(request.table() + " is empty, so there is no history to set a limit by");
        }
    }

    static String names(List<NamedColumn> fields) {
        return fields.stream().map(NamedColumn::name).collect(Collectors.joining(", "));
    }
}
