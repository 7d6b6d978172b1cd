package dev.belfry.engine.querying.plan.session;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.sql.EpochNumber;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.MonitorSql;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Syntax;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One monitor's table or query during one evaluation. It builds the SQL that selects the rows, and sends it. */
public final class MonitorTable {

    private final Monitor monitor;
    private final Session session;
    private final MonitorSql sql;
    private volatile @Nullable TimeColumn time;

    public MonitorTable(Monitor monitor, Session session) {
        this.monitor = monitor;
        this.session = session;
        this.sql = MonitorSql.of(monitor, session.dialect().syntax());
    }

    public MonitorSql sql() {
        return sql;
    }

    public Monitor monitor() {
        return monitor;
    }

    public Which which() {
        return monitor.which();
    }

    public Dialect dialect() {
        return session.dialect();
    }

    /** The evaluation time. */
    public Instant at() {
        return session.at();
    }

    /** What follows FROM. The span fills a query's {@code ${window_start}} and {@code ${window_end}}. */
    public String from(Span span) {
        return session.from(monitor, span, sql.timeVariables().isEmpty() ? null : timeIfAny());
    }

    /** "FROM ... WHERE ...": the rows in the span that pass {@code where} and the further conditions. */
    public String rows(Span span, String... conditions) {
        List<String> own = Stream.concat(Stream.ofNullable(which().where()), Stream.of(conditions))
                .map(condition -> "(" + condition + ")")
                .toList();
        List<String> all = new ArrayList<>(bounds(span));
        all.addAll(BadRows.avoiding(this, new Filter(Map.of(), own, false), List.of(span))
                .conditions());
        return "FROM " + from(span) + Sql.where(all);
    }

    /** A date stands for its whole day, so a window shorter than a day sees the days that it touches. */
    public Span window(Span span) {
        Duration window = monitor.what().window();
        if (span.start() == null
                || window == null
                || window.toDays() > 0
                || which().time() == null
                || time().kind() != Column.Kind.DATE) {
            return span;
        }
        return new Span(Days.start(LocalDate.ofInstant(span.start(), time().zone()), time().zone()), span.end());
    }

    /** The conditions that keep the rows of any of the spans. */
    public List<String> bounds(List<Span> spans) {
        return spans.size() == 1
                ? bounds(spans.get(0))
                : List.of(Sql.anyOf(
                        spans.stream().map(span -> Sql.allOf(bounds(span))).toList()));
    }

    /** A SELECT over none of its rows. */
    public String overNoRows(String selected) {
        return Sql.overNoRows(selected, from(new Span(at(), at())));
    }

    /** Empty without a {@code time}. */
    public List<String> bounds(Span span) {
        TimeColumn time = timeIfAny();
        return time == null ? List.of() : time.bounds(span, dialect());
    }

    public TimeColumn time() {
        return Objects.requireNonNull(timeIfAny(), "the monitor has no `time`");
    }

    @Nullable
    public TimeColumn timeIfAny() {
        if (time == null && sql.time() != null) {
            time = timeColumn(sql.time());
        }
        return time;
    }

    private TimeColumn timeColumn(String expression) {
        String typed = Objects.requireNonNull(which().time());
        Column column = describe(typed);
        Column.Kind kind = column.isUntyped() ? Column.Kind.INSTANT : column.kind();
        if (isEpoch(expression, kind)) {
            return TimeColumn.of(new EpochNumber(expression), which().zone());
        }
        if (!kind.isTime()) {
            forget();
            throw new IllegalArgumentException(("`time` must be a timestamp or a date, but %1$s is %2$s;"
                            + " convert it, as in `time: cast(%1$s as timestamp)`")
                    .formatted(typed, column.type().toLowerCase(Locale.ROOT)));
        }
        return new TimeColumn(expression, kind, zone(kind));
    }

    /** Logs often write their times as epoch numbers. Small numbers are refused, since every row would be in 1970. */
    private boolean isEpoch(String expression, Column.Kind kind) {
        if (dialect().syntax() != Syntax.DUCKDB || (kind != Column.Kind.DECIMAL && kind != Column.Kind.FLOAT)) {
            return false;
        }
        return session.facts()
                .largest(monitor, expression, number -> {
                    List<Number> found = new ArrayList<>();
                    String rows = session.from(monitor, new Span(null, at()), null);
                    query("SELECT MAX(" + number + ") FROM " + rows, 1, Statement.Purpose.DESCRIBE, row -> {
                        if (row.value(0) instanceof Number value) {
                            found.add(value);
                        }
                    });
                    return found.stream().findFirst();
                })
                .map(largest -> largest.doubleValue() >= EpochNumber.SMALLEST)
                .orElse(true);
    }

    /** For criteria that count in days, a DATE is that day in the monitor's {@code timezone}. */
    private ZoneId zone(Column.Kind kind) {
        boolean daily = monitor.what().appliesCalendar() || monitor.what().scoresDays();
        return daily && kind == Column.Kind.DATE ? monitor.timezone() : which().zone();
    }

    /** The expressions of {@code by}. */
    public List<String> keys() {
        return sql.keys();
    }

    /** A window function's OVER clause: each key's rows, newest first. */
    public String newestFirst() {
        TimeColumn time = timeIfAny();

        String order = time == null
                ? keys().stream().findFirst().orElse("(SELECT 1)")
                : "CASE WHEN %1$s IS NULL THEN 1 ELSE 0 END, %1$s DESC".formatted(time.sql());
        return "OVER (" + Sql.partitionBy(keys()) + "ORDER BY " + order + ")";
    }

    /** The key whose values start at this column. */
    public Key key(ResultRow row, int first) {
        return key(Sql.texts(row, first, sql.keys().size()));
    }

    public Key key(List<@Nullable String> values) {
        return values.isEmpty() ? Key.EMPTY : new Key(sql.keyNames(), values);
    }

    /** The type of an expression over these rows. It is remembered for an hour, or until a statement fails. */
    public Column describe(String expression) {
        return session.facts().describe(monitor, expression);
    }

    /** Sends a statement that serves this monitor alone. */
    public List<Column> query(String select, long maxRows, Consumer<ResultRow> eachRow) {
        return query(select, maxRows, Statement.Purpose.READ, eachRow);
    }

    public List<Column> query(String select, long maxRows, Statement.Purpose purpose, Consumer<ResultRow> eachRow) {
        try {
            return session.send(new Statement(select, maxRows, purpose, List.of(monitor)), eachRow);
        } catch (SourceException e) {
            forget();
            throw e;
        }
    }

    public void forget() {
        session.facts().forget(monitor);
    }

    public Session session() {
        return session;
    }
}
