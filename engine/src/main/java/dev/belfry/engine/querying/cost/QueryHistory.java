package dev.belfry.engine.querying.cost;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.sql.AccountUsage;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.yaml.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table that is shaped like Snowflake's QUERY_HISTORY, with its columns in any letter case. */
final class QueryHistory {
    private static final String SNOWFLAKES_OWN = "snowflake.account_usage.query_history";
    private static final String WAREHOUSE = "warehouse_name";
    private static final List<String> USUAL_KEYS = List.of(WAREHOUSE, "role_name", "user_name");
    private static final Map<String, List<String>> SHORT_NAMES = Map.of(
            "warehouse", List.of(WAREHOUSE),
            "role", List.of("role_name"),
            "user", List.of("user_name"),
            "query", List.of("query_parameterized_hash", "query_text"));

    /** Snowflake ends a running query at the epoch, in whichever zone. */
    private static final long NOT_ENDED = TimeUnit.DAYS.toMicros(1);

    private final Dialect dialect;
    private final CostQuestion question;
    private final String table;
    private final Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Column> keys = new LinkedHashMap<>();

    private QueryHistory(Dialect dialect, CostQuestion question, String table, List<Column> described) {
        this.dialect = dialect;
        this.question = question;
        this.table = table;
        described.forEach(column -> columns.putIfAbsent(column.name(), column));
        for (String typed : question.by().isEmpty() ? USUAL_KEYS : question.by()) {
            String name = fullName(Names.label(typed).orElse(typed));
            keys.put(name, column(name));
        }
    }

    static QueryHistory describe(Source source, CostQuestion question) {
        Syntax syntax = source.dialect().syntax();
        if (question.table() == null && !Costs.hasOwnHistory(syntax)) {
            throw new IllegalArgumentException(source.name()
                    + " is neither Snowflake nor BigQuery, so name the table that holds the query history");
        }
        String table = Names.table(syntax, Objects.requireNonNullElse(question.table(), SNOWFLAKES_OWN));
        return new QueryHistory(
                source.dialect(),
                question,
                table,
                source.query("SELECT * FROM " + table + " WHERE 1 = 0", 0, row -> {}));
    }

    static Duration latency(Source source, CostQuestion question) {
        return source.dialect().syntax() == Syntax.SNOWFLAKE
                ? AccountUsage.lag(Objects.requireNonNullElse(question.table(), SNOWFLAKES_OWN))
                : Duration.ZERO;
    }

    Dialect dialect() {
        return dialect;
    }

    /** Whether it is a file without rows, whose columns have no types yet. */
    boolean isEmpty() {
        return column("start_time").isUntyped();
    }

    List<String> keyNames() {
        return List.copyOf(keys.keySet());
    }

    /** The names of the key columns in {@link #queries}. */
    List<String> keyAliases() {
        return IntStream.range(0, keys.size()).mapToObj(Sql::alias).toList();
    }

    /** What follows FROM: each query's keys, {@code warehouse}, and {@code began} and {@code ended} in microseconds. */
    String queries() {
        Column start = time("start_time");
        Column warehouse = columns.get(WAREHOUSE);
        String began = micros(start);
        return "(SELECT %s,\n  %s AS warehouse,\n  %s AS began,\n  GREATEST(%s, %s) AS ended\nFROM %s\nWHERE %s) queries"
                .formatted(
                        Sql.aliased(keys.values().stream().map(this::sql).toList()),
                        warehouse == null ? "''" : sql(warehouse),
                        began,
                        began,
                        end(),
                        table,
                        String.join(" AND ", conditions(start)));
    }

    private List<String> conditions(Column start) {
        List<String> conditions = new ArrayList<>(new TimeColumn(sql(start), start.kind(), ZoneOffset.UTC)
                .bounds(new Span(question.from(), question.to()), dialect));
        // A query that needed no warehouse still bears the name of its session's, but no size.
        for (String name : List.of(WAREHOUSE, "warehouse_size")) {
            Column column = columns.get(name);
            if (column != null) {
                conditions.add(sql(column)
                        + (column.kind() == Column.Kind.TEXT && !column.isUntyped() ? " <> ''" : " IS NOT NULL"));
            }
        }
        return conditions;
    }

    private String end() {
        long soFar =
                ChronoUnit.MICROS.between(Instant.EPOCH, Collections.min(List.of(question.now(), question.to()))) - 1;
        if (column("end_time").isUntyped()) {
            return String.valueOf(soFar);
        }
        return "CASE WHEN %1$s > %2$s THEN %1$s ELSE %3$s END".formatted(micros(time("end_time")), NOT_ENDED, soFar);
    }

    private String fullName(String typed) {
        return Stream.concat(
                        Stream.of(typed), SHORT_NAMES.getOrDefault(typed.toLowerCase(Locale.ROOT), List.of()).stream())
                .filter(columns::containsKey)
                .findFirst()
                .orElse(typed);
    }

    private Column time(String name) {
        Column column = column(name);
        if (column.kind() != Column.Kind.INSTANT && column.kind() != Column.Kind.WALL_CLOCK) {
            throw new IllegalArgumentException("%s of %s is %s, and must be a timestamp; make a view that converts it"
                    .formatted(column.name(), table, column.type().toLowerCase(Locale.ROOT)));
        }
        return column;
    }

    private Column column(String name) {
        Column column = columns.get(name);
        if (column == null) {
            throw new IllegalArgumentException(table + ": " + Spelling.unknown("column", name, columns.keySet()));
        }
        return column;
    }

    private String micros(Column time) {
        return dialect.epochMicros(sql(time), time.kind());
    }

    private String sql(Column column) {
        return dialect.syntax().quote(column.name());
    }
}
