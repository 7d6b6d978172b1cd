package dev.belfry.engine.querying.plan.session;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One monitor's rows at one evaluation: the pieces of SQL that select them, and the way to send it. */
public final class Table {
    private static final Pattern PLAIN_NAME = Pattern.compile("\"[^\"]*+\"|`[^`]*+`|\\w++");

    private final Monitor monitor;
    private final Session session;
    private final List<String> keyNames;

    public Table(Monitor monitor, Session session) {
        this.monitor = monitor;
        this.session = session;
        this.keyNames = List.copyOf(monitor.which().keyNames());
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
        boolean hasVariables =
                which().from() instanceof Which.Query query && query.sql().contains("${");
        return session.from(monitor, span, hasVariables ? timeIfAny() : null);
    }

    /** "FROM ... WHERE ...": the rows in the span that pass {@code where} and the further conditions. */
    public String rows(Span span, String... conditions) {
        List<String> all = new ArrayList<>(bounds(span));
        Stream.concat(Stream.ofNullable(which().where()), Stream.of(conditions))
                .forEach(condition -> all.add("(" + condition + ")"));
        return "FROM " + from(span) + Sql.where(all);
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
        String time = which().time();
        if (time == null) {
            return null;
        }
        Column column = describe(time);
        Column.Kind kind = column.isUntyped() ? Column.Kind.INSTANT : column.kind();
        if (!kind.isTime()) {
            forget();
            throw new IllegalArgumentException(("`time` must be a timestamp or a date, but %1$s is %2$s;"
                            + " convert it, as in `time: cast(%1$s as timestamp)`")
                    .formatted(time, column.type().toLowerCase(Locale.ROOT)));
        }
        return new TimeColumn(PLAIN_NAME.matcher(time).matches() ? time : "(" + time + ")", kind, zone(kind));
    }

    /** Criteria that count in days take a DATE for that day of the monitor's own calendar. */
    private ZoneId zone(Column.Kind kind) {
        Criterion what = monitor.what();
        boolean daily = what instanceof Criterion.Periodic
                || what instanceof Criterion.Slo
                || what instanceof Criterion.Deadline;
        return daily && kind == Column.Kind.DATE ? monitor.timezone() : which().zone();
    }

    /** The expressions of {@code by}. */
    public List<String> keys() {
        return which().by().stream().map(Named::sql).toList();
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
        return key(Sql.texts(row, first, keyNames.size()));
    }

    public Key key(List<@Nullable String> values) {
        return values.isEmpty() ? Key.EMPTY : new Key(keyNames, values);
    }

    /** The type of an expression over these rows. It is remembered for an hour, or until a statement fails. */
    public Column describe(String expression) {
        return session.facts().describe(monitor, expression);
    }

    /** Sends a statement that serves this monitor alone. */
    public List<Column> query(String sql, long maxRows, Consumer<ResultRow> eachRow) {
        return query(sql, maxRows, Statement.Purpose.READ, eachRow);
    }

    public List<Column> query(String sql, long maxRows, Statement.Purpose purpose, Consumer<ResultRow> eachRow) {
        try {
            return session.send(new Statement(sql, maxRows, purpose, List.of(monitor)), eachRow);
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
