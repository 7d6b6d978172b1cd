package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.session.KeyMemory;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.support.Lists;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SELECT that serves several sets of reads, and hands each of its rows to the right reads. It is run once. */
public final class Scan {
    /** The most rows that a statement may give. */
    public static final int MAX_CELLS = 2_200_000;

    /** @param condition what a row must meet beyond the WHERE; empty if nothing */
    private record Selected(MeasureSql measure, String condition) {}

    /** @param columns of the read's measures, counted from the first aggregate */
    private record Target(Read read, List<Integer> columns, Cells.Builder cells) {}

    private final MonitorTable table;
    private final Read.Relation relation;
    private final List<Span> spans;
    private final TimeGrid.Buckets buckets;
    private final LiftedColumns lifting;
    private final List<String> conditions;
    private final List<Selected> selected = new ArrayList<>();
    private final Map<Tuple, List<Target>> targets = new LinkedHashMap<>();
    private final KeyMemory keyMemory = new KeyMemory();

    Scan(List<ReadSet> sets) {
        Span hull = hull(sets);
        this.table = sets.get(0).first().table();
        this.relation = sets.get(0).first().relation();
        this.spans = relation.spans().isEmpty() ? List.of(hull) : relation.spans();
        this.buckets = relation.grid().buckets(relation.time(), hull, table.dialect());
        this.lifting = new LiftedColumns(sets.get(0).lifted(), tuples(sets));
        List<String> common = common(sets);
        List<String> bounds = table.bounds(hull);
        Set<String> alternatives = new LinkedHashSet<>();
        for (ReadSet set : sets) {
            List<String> own = set.conditions().stream()
                    .filter(condition -> !common.contains(condition))
                    .toList();
            alternatives.add(String.join(" AND ", own));
            addTargets(
                    set,
                    Stream.concat(
                                    table.bounds(set.span()).stream().filter(bound -> !bounds.contains(bound)),
                                    own.stream())
                            .collect(Collectors.joining(" AND ")));
        }
        this.conditions = new ArrayList<>(common);
        conditions.addAll(lifting.conditions(table.dialect().hasIndexes()));
        if (!alternatives.contains("")) {
            conditions.add(Sql.anyOf(alternatives));
        }
    }

    private void addTargets(ReadSet set, String condition) {
        List<Integer> columns = new ArrayList<>();
        set.first().measures().forEach(measure -> columns.add(Lists.place(selected, new Selected(measure, condition))));
        if (relation.grid() instanceof TimeGrid.Gaps) {
            columns.add(selected.size());
        }
        set.reads()
                .forEach((tuple, reads) ->
                        reads.forEach(read -> targets.computeIfAbsent(tuple, unused -> new ArrayList<>())
                                .add(new Target(
                                        read,
                                        columns,
                                        new Cells.Builder(columns.size(), key -> keyMemory.add(key.values()))))));
    }

    /** The conditions that all have. */
    static List<String> common(List<ReadSet> sets) {
        List<String> common = new ArrayList<>(sets.get(0).conditions());
        sets.forEach(set -> common.retainAll(set.conditions()));
        return common;
    }

    static Span hull(List<ReadSet> sets) {
        return sets.stream().map(ReadSet::span).reduce(Span::hull).orElseThrow();
    }

    static Set<Tuple> tuples(List<ReadSet> sets) {
        Set<Tuple> tuples = new LinkedHashSet<>();
        sets.forEach(set -> tuples.addAll(set.reads().keySet()));
        return tuples;
    }

    public List<Read> reads() {
        return targets.values().stream().flatMap(List::stream).map(Target::read).toList();
    }

    /** The table of one of its monitors. They all read the same rows and have the same {@code time}. */
    public MonitorTable table() {
        return table;
    }

    public List<String> keys() {
        return relation.keys();
    }

    public Statement.Purpose purpose() {
        return relation.purpose();
    }

    public TimeGrid grid() {
        return relation.grid();
    }

    /** Those of its grid; empty if it has none. */
    public List<Span> gridSpans() {
        return relation.spans();
    }

    public List<MeasureSql> measures() {
        return selected.stream().map(Selected::measure).toList();
    }

    public List<String> aggregates() {
        return selected.stream()
                .map(each -> each.measure().sql(each.condition()))
                .toList();
    }

    public boolean lifts() {
        return !lifting.columns().isEmpty();
    }

    /**
     * The SELECT. Its columns are a tag that identifies this scan, the keys, the bucket, the lifted columns and the
     * aggregates.
     */
    public String select(int tag) {
        // An index serves an OR of ranges, and one SELECT is planned in half the time. Pruning needs plain bounds.
        String select = table.dialect().hasIndexes()
                ? select(tag, table.bounds(spans))
                : spans.stream()
                        .map(span -> select(tag, table.bounds(span)))
                        .collect(Collectors.joining("\nUNION ALL\n"));
        if (relation.grid() instanceof TimeGrid.Gaps gaps) {
            List<String> keys = IntStream.range(1, firstAggregate())
                    .filter(column -> column != 1 + keys().size())
                    .mapToObj(Sql::alias)
                    .toList();
            return gaps.around(select, keys, firstAggregate(), table.time(), table.dialect());
        }
        return select;
    }

    private String select(int tag, List<String> bounds) {
        List<String> columns = new ArrayList<>(List.of(String.valueOf(tag)));
        columns.addAll(keys());
        Optional.ofNullable(buckets.sql()).ifPresent(columns::add);
        List<String> groups = Stream.concat(
                        Sql.places(table.dialect().syntax(), columns).stream().skip(1), lifting.columns().stream())
                .toList();
        columns.addAll(lifting.selected());
        columns.addAll(aggregates());
        return "SELECT " + Sql.aliased(columns) + "\nFROM " + relation.from()
                + Sql.where(Stream.concat(bounds.stream(), conditions.stream()).toList())
                + Sql.groupBy(groups);
    }

    /** How many columns {@link #select} has. */
    public int width() {
        return firstAggregate() + selected.size();
    }

    /** Takes a row of {@link #select}, whose columns begin at this one. */
    public void collect(ResultRow row, int offset) {
        int keys = keys().size();
        long bucket = buckets.sql() == null ? 0 : Sql.integer(row.value(offset + 1 + keys));
        if (!buckets.exists().test(bucket)) {
            return;
        }
        int first = offset + firstAggregate();
        List<@Nullable String> key = Sql.texts(row, offset + 1, keys);
        for (Target target : targets.getOrDefault(
                lifting.tuple(row, first - 2 * lifting.columns().size()), List.of())) {
            if (Aggregation.showsRows(row.value(first + target.columns().get(0)))) {
                target.cells()
                        .add(
                                target.read().table().key(key),
                                bucket,
                                i -> value(row, first + target.columns().get(i), target));
            }
        }
    }

    /**
     * The calls that answer each read. They are all prepared first, so that if that fails, no read has been answered
     * yet.
     *
     * @param columns of its SELECT; empty in a dry run
     */
    public Stream<Runnable> answers(List<Column> columns) {
        return targets.values().stream().flatMap(List::stream).map(target -> {
            List<Column> own = target.columns().stream()
                    .filter(column -> !columns.isEmpty())
                    .map(column -> columns.get(firstAggregate() + column))
                    .toList();
            long start = target.read().span().startMicros();
            Cells cells = target.cells().build(buckets.sql() == null ? bucket -> start : buckets.start(), own);
            return () -> target.read().answer().accept(cells);
        });
    }

    private @Nullable Object value(ResultRow row, int column, Target target) {
        Object value = row.value(column);
        return value instanceof Temporal && relation.time() != null
                ? relation.time().instant(value, target.read().span())
                : value;
    }

    private int firstAggregate() {
        return 1
                + keys().size()
                + (buckets.sql() == null ? 0 : 1)
                + 2 * lifting.columns().size();
    }
}
