package dev.belfry.rules.read.which;

import static dev.belfry.rules.yaml.Types.BOOLEAN;
import static dev.belfry.rules.yaml.Types.CELL;
import static dev.belfry.rules.yaml.Types.DURATION;
import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.ZONE;

import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.AccountUsage;
import dev.belfry.rules.sql.AuthorSql;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.SqlVariables;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code which}. */
public final class WhichReader {
    public record Column(String name, Node.Scalar sql) {}

    /** A list of columns, or a map from name to expression. */
    public static final Type<List<Column>> COLUMNS = RAW.map(WhichReader::column)
            .list()
            .orMap(RAW.byName()
                    .map(named -> named.entrySet().stream()
                            .map(entry -> new Column(entry.getKey(), entry.getValue()))
                            .toList()))
            .atMost(1_000)
            .where(
                    columns -> columns.stream()
                                    .map(column -> column.name().toLowerCase(Locale.ROOT))
                                    .distinct()
                                    .count()
                            == columns.size(),
                    "two columns have the same name; use a map to name them apart");

    private static final Shape EXPECT_QUERY = new Shape();
    private static final Field<Node.Scalar> KEYS_QUERY =
            EXPECT_QUERY.required("query", RAW, "a statement that gives one column for each of by");
    private static final Type<List<Map<String, Optional<String>>>> EXPECTED_KEYS =
            CELL.map(value -> Map.of("", value)).orMap(CELL.byName()).list();

    public static final Shape SHAPE = new Shape(TableChoice.SHAPE);
    public static final Field<Node.Scalar> TABLE = SHAPE.optional("table", RAW, "a table or view");
    public static final Field<Node.Scalar> QUERY =
            SHAPE.optional("query", RAW, "one read-only statement, in place of table");
    public static final Field<Node.Scalar> TIME =
            SHAPE.optional("time", RAW, "a timestamp or date column, or an expression that gives one");
    private static final Field<ZoneId> TIME_ZONE =
            SHAPE.optional("zone", ZONE, "the zone of a time column that has none; default UTC");
    public static final Field<List<Node.Scalar>> WHERE =
            SHAPE.optional("where", RAW.list(), "an SQL filter, or several that must all hold");
    public static final Field<List<Column>> BY =
            SHAPE.optional("by", COLUMNS, "columns, or names with expressions; one alert for each distinct key");
    public static final Field<Node> EXPECT = SHAPE.optional(
            "expect",
            EXPECTED_KEYS.later().orMap(EXPECT_QUERY.type().later()),
            "the keys that must exist: a list, or a query");
    private static final Field<Duration> FORGET_AFTER =
            SHAPE.optional("forget_after", DURATION, "how long a key without rows is remembered; default 7d");
    private static final Field<Duration> LAG =
            SHAPE.optional("lag", DURATION, "how late rows may arrive; default 0, or an ACCOUNT_USAGE view's latency");
    private static final Field<Boolean> APPEND_ONLY =
            SHAPE.optional("append_only", BOOLEAN, "true promises that rows older than lag never change");

    /** The keys that say nothing of a catalog. */
    public static final List<Field<?>> OF_ROWS = List.of(WHERE, BY, EXPECT, LAG, APPEND_ONLY, FORGET_AFTER);

    private final Fields which;
    private final Syntax syntax;
    private final SqlText source;
    private final Which.@Nullable From from;

    /** @param watches whether {@code tables} stands for the catalog, and not for the table of the scope's row */
    public WhichReader(Fields which, Syntax syntax, Scope scope, boolean watches) {
        this.which = which;
        this.syntax = syntax;
        this.source = new SqlText(syntax, scope, which.context());
        this.from = which.context().attempt(which.at(), () -> from(which, source, watches));
    }

    /** For the SQL that is applied to the rows. */
    public SqlText rowSql() {
        return from instanceof Which.Show ? new SqlText(Syntax.DUCKDB, source.scope(), source.context()) : source;
    }

    public boolean hasTime() {
        return which.has(TIME);
    }

    /** Whether the rows can be limited to a span of time. */
    public boolean takesWindow() {
        return hasTime()
                || (ReadContext.need(from) instanceof Which.Query query
                        && SqlVariables.timesIn(syntax, query.sql()).contains(SqlVariables.WINDOW_START));
    }

    public Fields keys() {
        return which;
    }

    public Which read() {
        String time = which.attempt(TIME, rowSql()::column);
        String where = which.attempt(WHERE, this::conditions);
        List<Named> by = which.attempt(BY, this::columns);
        Which.Expect expect = which.attempt(EXPECT, this::expect);
        if (which.validOr(APPEND_ONLY, false) && !hasTime()) {
            which.error(APPEND_ONLY, "append_only needs \"time\"");
        }
        return new Which(
                ReadContext.need(from),
                time,
                which.or(TIME_ZONE, ZoneOffset.UTC),
                where,
                which.has(BY) ? ReadContext.need(by) : List.of(),
                expect,
                which.or(FORGET_AFTER, Duration.ofDays(7)),
                which.or(LAG, usualLag()),
                which.or(APPEND_ONLY, false));
    }

    public List<Named> columns(List<Column> columns) {
        return ReadContext.each(columns, column -> {
            String sql = column.name().equals(column.sql().text())
                    ? rowSql().column(column.sql())
                    : rowSql().named(column.sql());
            return sql == null ? null : new Named(source.scope().words(column.name()), sql);
        });
    }

    private static Which.From from(Fields which, SqlText sql, boolean watches) {
        Field<?> kind = which.oneOf(TABLE, QUERY, TableChoice.TABLES);
        if (kind.equals(TableChoice.TABLES)) {
            if (watches) {
                return new Which.Tables(TableChoice.globs(which));
            }
            String table = ReadContext.need(sql.scope().row()).get(TableId.KEY);
            if (table == null) {
                throw which.fail(kind, "only a monitor can have \"tables\"; name one \"table\"");
            }
            return new Which.Table(TableId.parse(table).spelled(sql.syntax()::quote));
        }
        if (which.has(TableChoice.EXCEPT)) {
            which.error(TableChoice.EXCEPT, "\"except\" leaves out some of \"tables\"; add that, or remove this");
        }
        if (kind.equals(TABLE)) {
            return new Which.Table(ReadContext.need(sql.table(which.need(TABLE))));
        }
        String query = ReadContext.need(sql.query(which.need(QUERY)));
        return AuthorSql.isShow(sql.syntax(), query) ? new Which.Show(query) : new Which.Query(query);
    }

    private static Column column(Node.Scalar typed) {
        return new Column(Names.label(typed.text()).orElse(typed.text().strip()), typed);
    }

    private @Nullable String conditions(List<Node.Scalar> typed) {
        List<String> all = ReadContext.each(typed, rowSql()::expression);
        return all.isEmpty()
                ? null
                : all.size() == 1 ? all.get(0) : all.stream().collect(Collectors.joining(") AND (", "(", ")"));
    }

    private Duration usualLag() {
        return syntax == Syntax.SNOWFLAKE
                ? AccountUsage.lag(ReadContext.need(from).sql())
                : Duration.ZERO;
    }

    private Which.Expect expect(Node node) {
        List<String> names = which.or(BY, List.of()).stream()
                .map(column -> source.scope().words(column.name()))
                .toList();
        if (names.isEmpty()) {
            throw new IllegalArgumentException("\"expect\" lists keys, so it needs \"by\"");
        }
        if (node instanceof Node.Mapping mapping && mapping.get(KEYS_QUERY.name()) != null) {
            return new Which.ExpectedQuery(ReadContext.need(
                    source.lookup(EXPECT_QUERY.read(mapping, which.context()).need(KEYS_QUERY))));
        }
        List<Key> keys = ReadContext.each(
                node.asList(), item -> EXPECTED_KEYS.map(one -> key(names, one)).read(item, which.context()));
        if (keys.isEmpty()) {
            throw new IllegalArgumentException(
                    "no key is expected, so nothing would be watched; list some, or remove \"expect\"");
        }
        return new Which.ExpectedKeys(keys.stream().distinct().toList());
    }

    private static Key key(List<String> names, List<Map<String, Optional<String>>> typed) {
        Map<String, Optional<String>> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        typed.forEach(one -> one.forEach((name, value) -> parts.put(name.isEmpty() ? names.get(0) : name, value)));
        if (typed.size() != 1 || parts.size() != names.size() || !names.stream().allMatch(parts::containsKey)) {
            throw new IllegalArgumentException("each expected key needs exactly the names of \"by\", as in {"
                    + String.join(": ..., ", names) + ": ...}");
        }
        List<@Nullable String> values = new ArrayList<>();
        names.forEach(
                name -> values.add(parts.getOrDefault(name, Optional.empty()).orElse(null)));
        return new Key(names, values);
    }
}
