package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.batch.RowRead;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.java.Columns;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.java.PredicateException;
import dev.belfry.rules.java.Row;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the rows that meet a monitor's {@code sql} or {@code java}. */
public final class Predicates {
    private final JavaPredicates java;

    public Predicates(JavaPredicates java) {
        this.java = java;
    }

    void matches(Request<Need.Matches, Map<Key, Need.Match>> request, Table table, Batch batch) {
        Span span = request.need().span();
        if (table.monitor().what() instanceof Criterion.JavaPredicate predicate) {
            Map<Key, Need.Match> matches = new LinkedHashMap<>();
            batch.add(javaJob(table, span, predicate, List.of(), new RowRead.Sink() {
                @Override
                public void begin() {
                    matches.clear();
                }

                @Override
                public void match(Key key, @Nullable Instant time, Supplier<List<@Nullable String>> extras) {
                    matches.merge(key, new Need.Match(1, time), Need.Match::plus);
                    WatchedKeys.requireFewEnough(matches.size());
                }

                @Override
                public void end(@Nullable RuntimeException failure) {
                    if (failure == null) {
                        request.answer(matches);
                    } else {
                        request.fail(failure);
                    }
                }
            }));
            return;
        }
        Criterion.SqlPredicate predicate =
                (Criterion.SqlPredicate) table.monitor().what();
        if (predicate.latest()) {
            batch.alone(request, () -> newestRows(table, span, predicate.condition()));
            return;
        }
        List<String> measures = table.which().time() == null
                ? List.of(Aggregation.COUNT)
                : List.of(Aggregation.COUNT, Aggregation.newest(table));
        TimeColumn time = table.timeIfAny();
        batch.add(Aggregation.of(request, table, span, predicate.condition(), measures, groups -> {
            Map<Key, Need.Match> matches = new LinkedHashMap<>();
            groups.forEach((key, values) -> matches.put(key, match(values, time, span)));
            request.answer(matches);
        }));
    }

    public RowRead.Job javaJob(
            Table table, Span span, Criterion.JavaPredicate predicate, List<String> extras, RowRead.Sink sink) {
        RowRead.Fetched rows = new RowRead.Fetched(
                table.from(span),
                table.timeIfAny(),
                table.which().zone(),
                span,
                predicate.latest() ? table.rows(span) + table.keys() : null);
        return new RowRead.Job(
                table, rows, java.load(predicate.code()), columns(table, predicate.code()), extras, sink);
    }

    /** The columns that the code reads, as the table spells them. Null if it needs all. */
    private @Nullable List<String> columns(Table table, JavaCode code) {
        Optional<Set<String>> named = java.columns(code);
        List<String> all = named.isEmpty()
                ? List.of()
                : table.session().facts().columns(table.monitor()).stream()
                        .map(Column::name)
                        .toList();
        if (all.isEmpty()) {
            return null;
        }
        Row names = new Columns(all).row(all::get);
        try {
            return named.orElseThrow().stream().map(names::text).sorted().toList();
        } catch (PredicateException e) {
            table.forget();
            throw e;
        }
    }

    /** Rows that tie for newest are all judged, so the result does not depend on their order. */
    private static Map<Key, Need.Match> newestRows(Table table, Span span, String condition) {
        TimeColumn time = table.time();
        int keys = table.keys().size();
        List<String> inner = new ArrayList<>(table.keys());
        inner.addAll(List.of(time.sql(), Sql.flag("(" + condition + ")"), "RANK() " + table.newestFirst()));
        String sql =
                "SELECT %sCOUNT(*) AS matches, MAX(%s) AS newest FROM (SELECT %s\n%s) ranked\nWHERE %s = 1 AND %s = 1%s"
                        .formatted(
                                keys == 0 ? "" : Sql.aliases(keys) + ", ",
                                Sql.alias(keys),
                                Sql.aliased(inner),
                                table.rows(span),
                                Sql.alias(keys + 1),
                                Sql.alias(keys + 2),
                                keys == 0 ? "" : "\nGROUP BY " + Sql.aliases(keys));
        Map<Key, Need.Match> matches = new LinkedHashMap<>();
        table.query(sql, WatchedKeys.MAX_KEYS, row -> {
            if (Aggregation.showsRows(row.value(keys))) {
                matches.put(table.key(row, 0), match(Sql.values(row, keys, 2), time, span));
            }
        });
        return matches;
    }

    private static Need.Match match(List<@Nullable Object> countAndNewest, @Nullable TimeColumn time, Span span) {
        Object newest = time == null ? null : countAndNewest.get(1);
        return new Need.Match(
                Sql.integer(countAndNewest.get(0)), time == null || newest == null ? null : time.instant(newest, span));
    }
}
