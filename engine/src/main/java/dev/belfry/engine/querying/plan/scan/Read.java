package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.session.BadRows;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An aggregation that is about to be sent, with what to do with its result. {@link Fusion} combines these.
 *
 * @param filter the aggregation's, guarded against its monitor's bad rows
 * @param enough for a MAX of time, a later start that may be used, since a row was seen there before
 */
public record Read(
        Aggregation aggregation,
        Relation relation,
        Filter filter,
        @Nullable Instant enough,
        Consumer<Cells> answer,
        Consumer<RuntimeException> failure)
        implements SharedStatement.Job {

    /**
     * Reads can share a scan only if this is equal.
     *
     * @param spans those of a grid, whose buckets must be the same for all; empty for a whole span
     */
    record Relation(
            String from,
            @Nullable TimeColumn time,
            List<String> keys,
            TimeGrid grid,
            List<Span> spans,
            Statement.Purpose purpose) {}

    public static Read of(
            Aggregation what, @Nullable Instant enough, Consumer<Cells> answer, Consumer<RuntimeException> failure) {
        MonitorTable table = what.table();
        List<Span> spans = what.grid().equals(TimeGrid.Whole.SPAN) ? List.of() : what.spans();
        Relation relation = new Relation(
                table.from(what.span()), table.timeIfAny(), what.keys(), what.grid(), spans, what.purpose());
        return new Read(what, relation, BadRows.avoiding(table, what.filter(), what.spans()), enough, answer, failure);
    }

    @Override
    public MonitorTable table() {
        return aggregation.table();
    }

    @Override
    public List<String> pieces() {
        return aggregation.pieces();
    }

    @Override
    public void fail(RuntimeException cause) {
        failure.accept(cause);
    }

    List<MeasureSql> measures() {
        return aggregation.measures();
    }

    Span span() {
        return aggregation.span();
    }
}
