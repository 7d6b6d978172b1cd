package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.measure.Measure;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SELECT that serves several sets, and the way from its rows back to their aggregations. */
public final class Scan {
    public static final int MAX_ROWS = 1_000_000;

    /** @param condition what a row must meet beyond the WHERE; empty if nothing */
    public record Cell(Measure measure, String condition) {}

    /** One row's identity: the literals that it equals, and its values of {@code by}. */
    public record Group(Tuple tuple, List<@Nullable String> key) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Group group && key.equals(group.key) && tuple.equals(group.tuple);
        }

        @Override
        public int hashCode() {
            return Tuple.hash(tuple.hashCode(), key);
        }
    }

    /** Works out one of a group's cells from what was read of the group, for a criterion to judge. */
    public interface CellValue {
        @Nullable
        Object of(List<@Nullable Object> read, int cell, Criterion judge);
    }

    private final List<AggregationSet> sets;
    private final Table table;
    private final Aggregation.Relation relation;
    private final Span span;
    private final LiftedColumns lifting;
    private final List<String> conditions;
    private final List<Cell> cells = new ArrayList<>();

    /** For each set, the places of its measures among the cells. */
    private final List<int[]> places = new ArrayList<>();

    public Scan(List<AggregationSet> sets) {
        this.sets = sets;
        this.table = sets.get(0).first().table();
        this.relation = sets.get(0).first().rows().relation();
        this.span = hull(sets);
        this.lifting = new LiftedColumns(sets.get(0).lifted(), tuples(sets));

        List<String> common = common(sets);
        List<String> bounds = table.bounds(span);
        Set<String> alternatives = new LinkedHashSet<>();
        for (AggregationSet set : sets) {
            List<String> own = set.conditions().stream()
                    .filter(condition -> !common.contains(condition))
                    .toList();
            alternatives.add(String.join(" AND ", own));
            String condition = Stream.concat(
                            table.bounds(set.span()).stream().filter(bound -> !bounds.contains(bound)), own.stream())
                    .collect(Collectors.joining(" AND "));
            places.add(set.first().measures().stream()
                    .mapToInt(measure -> Lists.place(cells, new Cell(measure, condition)))
                    .toArray());
        }
        this.conditions = new ArrayList<>(common);
        conditions.addAll(lifting.conditions(table.dialect().hasIndexes()));
        if (!alternatives.contains("")) {
            conditions.add(Sql.anyOf(alternatives));
        }
    }

    /** The conditions that all have. */
    static List<String> common(List<AggregationSet> sets) {
        List<String> common = new ArrayList<>(sets.get(0).conditions());
        sets.forEach(set -> common.retainAll(set.conditions()));
        return common;
    }

    static Span hull(List<AggregationSet> sets) {
        return sets.stream().map(AggregationSet::span).reduce(Span::hull).orElseThrow();
    }

    static Set<Tuple> tuples(List<AggregationSet> sets) {
        Set<Tuple> tuples = new LinkedHashSet<>();
        sets.forEach(set -> tuples.addAll(set.aggregations().keySet()));
        return tuples;
    }

    public List<Aggregation> aggregations() {
        return sets.stream()
                .flatMap(set -> set.aggregations().values().stream())
                .flatMap(List::stream)
                .toList();
    }

    /** That of any one of its monitors. They all have the same rows and {@code time}. */
    public Table table() {
        return table;
    }

    public List<String> keys() {
        return relation.keys();
    }

    public Statement.Purpose purpose() {
        return relation.purpose();
    }

    public boolean canRoll() {
        return sets.get(0).first().canRoll();
    }

    public Span span() {
        return span;
    }

    public List<String> aggregates() {
        return cells.stream().map(cell -> cell.measure().sql(cell.condition())).toList();
    }

    public List<Cell> cells() {
        return cells;
    }

    public boolean lifts() {
        return !lifting.columns().isEmpty();
    }

    /** The whole of it, with a number by which its rows are known. */
    public String select(int tag) {
        return select(String.valueOf(tag), false, aggregates(), table.bounds(span));
    }

    /** Its columns are the tag, the keys, the lifted columns and the aggregates. */
    public String select(String tag, boolean groupByTag, List<String> aggregates, List<String> bounds) {
        List<String> selected = new ArrayList<>(List.of(tag));
        selected.addAll(relation.keys());
        List<String> groups = Stream.concat(
                        Sql.places(table.dialect().syntax(), selected).stream().skip(groupByTag ? 0 : 1),
                        lifting.columns().stream())
                .toList();
        selected.addAll(lifting.selected());
        selected.addAll(aggregates);
        return "SELECT " + Sql.aliased(selected) + "\nFROM " + relation.from()
                + Sql.where(Stream.concat(bounds.stream(), conditions.stream()).toList())
                + Sql.groupBy(groups);
    }

    /** Adds a row of {@link #select} to its like. */
    public void collect(ResultRow row, Map<Group, List<@Nullable Object>> groups) {
        int keys = relation.keys().size();
        int first = 1 + keys + 2 * lifting.columns().size();
        Group group = new Group(lifting.tuple(row, 1 + keys), Sql.texts(row, 1, keys));
        if (groups.put(group, Sql.values(row, first, row.columns().size() - first)) != null) {
            throw new IllegalStateException("two groups have the same key as text; make `by` tell them apart");
        }
    }

    /** Hands each aggregation its groups, as {@link #select} gives them for {@link #aggregates}. */
    public void deliver(Map<Group, List<@Nullable Object>> groups) {
        deliver(groups, (read, cell, judge) -> read.get(cell));
    }

    /** Nobody is answered if working out a cell fails. */
    public void deliver(Map<Group, List<@Nullable Object>> groups, CellValue value) {
        var byTuple = Lists.grouped(groups.entrySet(), entry -> entry.getKey().tuple());
        List<Runnable> answers = new ArrayList<>();
        for (int i = 0; i < sets.size(); i++) {
            int[] own = places.get(i);
            sets.get(i).aggregations().forEach((tuple, aggregations) -> {
                for (Aggregation aggregation : aggregations) {
                    var found = found(aggregation.table(), byTuple.getOrDefault(tuple, List.of()), own, value);
                    answers.add(() -> aggregation.deliver(found));
                }
            });
        }
        answers.forEach(Runnable::run);
    }

    private static Map<Key, List<@Nullable Object>> found(
            Table table, List<Map.Entry<Group, List<@Nullable Object>>> groups, int[] cells, CellValue value) {
        Criterion judge = table.monitor().what();
        Map<Key, List<@Nullable Object>> found = new LinkedHashMap<>();
        for (var group : groups) {
            if (Aggregation.showsRows(value.of(group.getValue(), cells[0], judge))) {
                List<@Nullable Object> values = new ArrayList<>(cells.length);
                for (int cell : cells) {
                    values.add(value.of(group.getValue(), cell, judge));
                }
                found.put(table.key(group.getKey().key()), values);
            }
        }
        return found;
    }
}
