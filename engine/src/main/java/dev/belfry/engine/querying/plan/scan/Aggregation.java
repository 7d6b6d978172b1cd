package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.MergedCells;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.Sql;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates of one monitor's rows, by key and bucket of time. Every aggregate that Belfry reads is one of these.
 *
 * @param filter the monitor's {@code where}, and any further condition
 * @param keys the expressions of {@code by}, or none
 * @param measures the first is NULL or 0 exactly if a cell has no rows. Times are returned as instants
 * @param spans in order, and not overlapping
 */
public record Aggregation(
        MonitorTable table,
        Kind kind,
        Filter filter,
        List<String> keys,
        List<MeasureSql> measures,
        List<Span> spans,
        TimeGrid grid,
        Statement.Purpose purpose) {
    public static final String COUNT = "COUNT(*)";

    public enum Kind {
        /** The measures are about all of a key's rows. */
        TOTALS,
        /** They are about its newest rows, so only its last bucket matters. The first is MAX of time. */
        NEWEST
    }

    public static Aggregation of(MonitorTable table, Kind kind, Span span, Filter filter, String... measures) {
        MeasureSql[] parsed = new MeasureSql[measures.length];
        Arrays.setAll(parsed, i -> MeasureSql.of(table.dialect().syntax(), measures[i]));
        return new Aggregation(
                table,
                kind,
                filter,
                table.keys(),
                List.of(parsed),
                List.of(span),
                TimeGrid.Whole.SPAN,
                Statement.Purpose.READ);
    }

    public static String newest(MonitorTable table) {
        return "MAX(" + table.time().sql() + ")";
    }

    public static boolean showsRows(@Nullable Object first) {
        return first != null && !(first instanceof Number count && count.longValue() == 0);
    }

    /** The shortest span that contains all its spans. */
    public Span span() {
        return spans.size() == 1
                ? spans.get(0)
                : new Span(spans.get(0).start(), spans.get(spans.size() - 1).end());
    }

    /**
     * The same aggregation over other spans. On a regular grid, totals are replaced by aggregates that can be merged.
     */
    public Aggregation over(TimeGrid other, List<Span> others) {
        boolean inParts = other instanceof RegularGrid && kind == Kind.TOTALS;
        return new Aggregation(
                table, kind, filter, keys, inParts ? MergedCells.parts(measures) : measures, others, other, purpose);
    }

    public Aggregation over(Span other) {
        return over(TimeGrid.Whole.SPAN, List.of(other));
    }

    public Aggregation as(Statement.Purpose other) {
        return new Aggregation(table, kind, filter, keys, measures, spans, grid, other);
    }

    public Aggregation by(List<String> others) {
        return new Aggregation(table, kind, filter, others, measures, spans, grid, purpose);
    }

    /** Its measures from cells that hold their parts. Empty if those do not merge as the database would have it. */
    public Optional<MergedCells> merged(Cells cells) {
        return MergedCells.of(cells, measures, table.monitor().what());
    }

    /** Whether the cells of a regular grid can answer it. */
    public boolean canMerge() {
        return kind == Kind.NEWEST || MergedCells.suits(measures);
    }

    /** Pieces of its SQL that can be selected on their own. A subquery is not, since some databases refuse it there. */
    public List<String> pieces() {
        Stream<String> conditions = Stream.concat(
                filter.equalities().keySet().stream().map(operand -> operand.column() + " IS NULL"),
                filter.steady() ? filter.others().stream() : Stream.empty());
        return Stream.of(
                        keys.stream(),
                        conditions.map(Sql::flag),
                        measures.stream().filter(MeasureSql::isGroupable).map(measure -> measure.sql("")))
                .flatMap(Function.identity())
                .toList();
    }
}
