package dev.belfry.engine.querying.plan.hindsight;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.batch.RowRead;
import dev.belfry.engine.querying.plan.measure.Call;
import dev.belfry.engine.querying.plan.measure.Formula;
import dev.belfry.engine.querying.plan.read.Predicates;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.support.LruCache;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Slab} in one statement. */
final class SlabReader {
    private static final int MAX_CELLS = 2_000_000;

    /** What a cell holds. */
    enum Content {
        /** The time of the newest row. */
        NEWEST,
        /** The time of the newest rows, and how many of those meet the predicate. */
        NEWEST_MATCHES,
        /** Of the rows that meet the predicate, the newest time and the number. */
        MATCHES,
        /** The parts of a formula. */
        MEASURE
    }

    /**
     * @param formula for a measure
     * @param grid null for a single bucket
     */
    record Wanted(
            Monitor monitor,
            Content content,
            @Nullable Formula formula,
            Span span,
            @Nullable Grid grid) implements Need<Slab> {

        List<Call> calls() {
            return formula == null ? List.of() : formula.parts();
        }

        List<Wanted> halves() {
            return grid == null
                    ? List.of(this)
                    : grid.halves(span).stream()
                            .map(half -> new Wanted(monitor, content, formula, half, grid))
                            .toList();
        }
    }

    private static final List<String> TIME_AND_COUNT = List.of("max", "count");

    private final Predicates predicates;
    private final LruCache<Key, Key> known = new LruCache<>();

    SlabReader(JavaPredicates java) {
        this.predicates = new Predicates(java);
    }

    void read(Request<Wanted, Slab> request, Table table, Batch batch) {
        Wanted wanted = request.need();
        if (wanted.content() == Content.MATCHES && table.monitor().what() instanceof Criterion.JavaPredicate code) {
            batch.add(predicates.javaJob(table, wanted.span(), code, List.of(), new Bucketing(request)));
        } else {
            batch.alone(request, () -> query(wanted, table));
        }
    }

    private Slab query(Wanted wanted, Table table) {
        boolean timed = wanted.content() != Content.MEASURE;
        int keys = table.keys().size();
        int first = keys + (wanted.grid() == null ? 0 : 1);
        TimeColumn time = table.time();
        Slab slab = slab(
                switch (wanted.content()) {
                    case NEWEST -> List.of("max");
                    case NEWEST_MATCHES, MATCHES -> TIME_AND_COUNT;
                    case MEASURE -> wanted.calls().stream().map(Call::function).toList();
                });
        List<Column> columns =
                table.query(sql(wanted, table) + (first == keys ? "" : "\nORDER BY " + (keys + 1)), MAX_CELLS, row -> {
                    @Nullable Object[] parts = new Object[row.columns().size() - first];
                    Arrays.setAll(parts, i -> row.value(first + i));
                    if (timed && parts[0] != null) {
                        parts[0] = instant(Sql.integer(parts[0]), time, wanted.span());
                    }
                    if (!timed || parts[0] != null) {
                        slab.add(table.key(row, 0), first == keys ? 0 : Sql.integer(row.value(keys)), parts);
                    }
                });
        if (wanted.formula() != null) {
            wanted.formula().requireMergeable(columns.subList(first, columns.size()));
        }
        return slab;
    }

    private Slab slab(List<String> functions) {
        return new Slab(functions, key -> known.get(key, first -> first));
    }

    private static String sql(Wanted wanted, Table table) {
        TimeColumn time = table.time();
        Span span = wanted.span();
        List<String> groups = new ArrayList<>(table.keys());
        if (wanted.grid() != null) {
            groups.add(wanted.grid().sql(time, Objects.requireNonNull(span.start()), table.dialect()));
        }
        String newest = table.dialect().epochMicros(Aggregation.newest(table), time.kind());
        return switch (wanted.content()) {
            case NEWEST -> Sql.grouped(table.dialect().syntax(), groups, List.of(newest), table.rows(span));
            case NEWEST_MATCHES -> newestMatches(groups, table, span);
            case MATCHES ->
                Sql.grouped(
                        table.dialect().syntax(),
                        groups,
                        List.of(newest, Aggregation.COUNT),
                        table.rows(span, condition(table)));
            case MEASURE ->
                Sql.grouped(
                        table.dialect().syntax(),
                        groups,
                        wanted.calls().stream().map(call -> call.sql("")).toList(),
                        table.rows(span));
        };
    }

    private static String newestMatches(List<String> groups, Table table, Span span) {
        TimeColumn time = table.time();

        List<String> inner = new ArrayList<>(groups);
        inner.addAll(List.of(
                table.dialect().epochMicros(time.sql(), time.kind()),
                Sql.flag("(" + condition(table) + ")"),
                "RANK() OVER (" + Sql.partitionBy(groups) + "ORDER BY " + time.sql() + " DESC)"));
        int count = groups.size();
        return Sql.grouped(
                table.dialect().syntax(),
                IntStream.range(0, count).mapToObj(Sql::alias).toList(),
                List.of("MAX(" + Sql.alias(count) + ")", "SUM(" + Sql.alias(count + 1) + ")"),
                "FROM (SELECT " + Sql.aliased(inner) + "\n" + table.rows(span) + ") ranked WHERE "
                        + Sql.alias(count + 2) + " = 1");
    }

    private static String condition(Table table) {
        return ((Criterion.SqlPredicate) table.monitor().what()).condition();
    }

    private static Instant instant(long micros, TimeColumn time, Span span) {
        Instant utc = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        return time.kind() == Column.Kind.INSTANT
                ? utc
                : time.instant(LocalDateTime.ofInstant(utc, ZoneOffset.UTC), span);
    }

    /** Sorts the rows that a Java predicate matches into buckets. */
    private final class Bucketing implements RowRead.Sink {
        private final Request<Wanted, Slab> request;
        private final Map<Key, Map<Long, Need.Match>> matches = new LinkedHashMap<>();

        Bucketing(Request<Wanted, Slab> request) {
            this.request = request;
        }

        @Override
        public void begin() {
            matches.clear();
        }

        @Override
        public void match(Key key, @Nullable Instant time, Supplier<List<@Nullable String>> extras) {
            long bucket = Objects.requireNonNull(request.need().grid()).bucket(Objects.requireNonNull(time));
            matches.computeIfAbsent(key, unused -> new TreeMap<>())
                    .merge(bucket, new Need.Match(1, time), Need.Match::plus);
            WatchedKeys.requireFewEnough(matches.size());
        }

        @Override
        public void end(@Nullable RuntimeException failure) {
            if (failure != null) {
                request.fail(failure);
                return;
            }
            Slab slab = slab(TIME_AND_COUNT);
            matches.forEach((key, own) -> own.forEach((bucket, match) ->
                    slab.add(key, bucket, new @Nullable Object[] {match.newest(), BigDecimal.valueOf(match.count())})));
            request.answer(slab);
        }
    }
}
