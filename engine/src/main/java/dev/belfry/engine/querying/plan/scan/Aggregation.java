package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.measure.Measure;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.support.LruCache;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates of one monitor's rows, by key: the unit that is fused.
 *
 * @param filter the monitor's {@code where}, and any further condition
 * @param measures the first tells whether a key has rows, by being neither NULL nor 0
 * @param enough for a MAX of time, where the span may start instead, since a row was there before
 * @param answer takes the measures of each key that has rows
 */
public record Aggregation(
        Table table,
        RowRange rows,
        Filter filter,
        List<Measure> measures,
        @Nullable Instant enough,
        Consumer<Map<Key, List<@Nullable Object>>> answer,
        Request<?, ?> request)
        implements SharedStatement.Job {

    public static final String COUNT = "COUNT(*)";

    private static final Duration SHORTEST_TO_ROLL = Duration.ofMinutes(10);
    private static final LruCache<Which.From, Boolean> STEADY = new LruCache<>();

    /** Aggregations can share a scan only if this is equal. */
    record Relation(String from, @Nullable TimeColumn time, List<String> keys, Statement.Purpose purpose) {}

    record RowRange(Relation relation, Span span) {}

    public static Aggregation of(
            Request<?, ?> request,
            Table table,
            Span span,
            @Nullable String condition,
            List<String> measures,
            Consumer<Map<Key, List<@Nullable Object>>> answer) {
        Syntax syntax = table.dialect().syntax();
        Statement.Purpose purpose =
                request.need() instanceof Need.LastSeen ? Statement.Purpose.LOOK_BACK : Statement.Purpose.READ;
        return new Aggregation(
                table,
                new RowRange(new Relation(table.from(span), table.timeIfAny(), table.keys(), purpose), span),
                Filter.of(syntax, table.which().where(), condition),
                measures.stream().map(measure -> Measure.of(syntax, measure)).toList(),
                null,
                answer,
                request);
    }

    public Aggregation from(Instant enough, Consumer<Map<Key, List<@Nullable Object>>> answer) {
        return new Aggregation(table, rows, filter, measures, enough, answer, request);
    }

    public static String newest(Table table) {
        return "MAX(" + table.time().sql() + ")";
    }

    public static boolean showsRows(@Nullable Object first) {
        return first != null && !(first instanceof Number count && count.longValue() == 0);
    }

    /** Whether what was read of its older rows stays true, and can be merged with what is read later. */
    public boolean canRoll() {
        TimeColumn time = rows.relation().time();
        Duration length = rows.span().length();
        return table.which().appendOnly()
                && rows.relation().purpose() == Statement.Purpose.READ
                && length != null
                && length.compareTo(SHORTEST_TO_ROLL) >= 0
                && time != null
                && time.kind() != Column.Kind.DATE
                && !time.isLocal()
                && measures.stream().allMatch(measure -> measure.formula() != null)
                && isSteady();
    }

    private boolean isSteady() {
        Syntax syntax = table.dialect().syntax();
        Which.From from = table.which().from();
        return filter.steady()
                && rows.relation().keys().stream()
                        .allMatch(key -> Filter.of(syntax, key, null).steady())
                && (from instanceof Which.Table
                        || (from instanceof Which.Query query
                                && STEADY.get(
                                        from,
                                        unused -> Tokens.of(syntax, query.sql()).isSteady())));
    }

    public void deliver(Map<Key, List<@Nullable Object>> groups) {
        try {
            WatchedKeys.requireFewEnough(groups.size());
            answer.accept(groups);
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** A subquery is left out, since some databases take it in fewer places. */
    @Override
    public List<String> pieces() {
        Stream<String> conditions = Stream.concat(
                filter.equalities().keySet().stream().map(operand -> operand.column() + " IS NULL"),
                filter.steady() ? filter.others().stream() : Stream.empty());
        return Stream.of(
                        rows.relation().keys().stream(),
                        conditions.map(Sql::flag),
                        measures.stream().filter(Measure::isGroupable).map(measure -> measure.sql("")))
                .flatMap(Function.identity())
                .toList();
    }

    @Override
    public void fail(RuntimeException failure) {
        request.fail(failure);
    }
}
