package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.policy.Aggregator;
import dev.belfry.engine.querying.plan.policy.Policies;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads an author's measure. */
public record Aggregates(Aggregator aggregator, Policies policies) {
    void byKey(Request<Need.Aggregate, Map<Key, Optional<Number>>> request, MonitorTable table, Batch batch) {
        Need.Aggregate need = request.need();
        Aggregation wanted = of(table, table.window(need.span()), need.measure());
        aggregator.totals(
                request,
                wanted,
                policies.forWindow(wanted),
                batch,
                (key, measures) -> number(measures[1], need.measure()));
    }

    static Aggregation of(MonitorTable table, Span span, String measure) {
        return Aggregation.of(table, Aggregation.Kind.TOTALS, span, table.sql().where(), Aggregation.COUNT, measure);
    }

    static void overNoRows(Request<Need.OverNoRows, Optional<Number>> request, MonitorTable table, Batch batch) {
        MeasureSql measure =
                MeasureSql.of(table.dialect().syntax(), request.need().measure());
        String sql = measure.typed();
        measure.soleCall()
                .ifPresentOrElse(
                        call -> request.answer(call.counts() ? Optional.of(BigDecimal.ZERO) : Optional.empty()),
                        () -> batch.alone(
                                request, () -> measure.isGroupable() ? remembered(table, sql) : ask(table, sql)));
    }

    /** A measure's value, which must be a number or NULL. */
    public static Optional<Number> number(@Nullable Object value, String measure) {
        if (value != null && !(value instanceof Number)) {
            throw new IllegalArgumentException("`measure` must give a number, and " + Words.brief(measure) + " does not"
                    + (value instanceof String
                            ? "; it gives text, so cast the column, or for a file set the table's `types`"
                            : ""));
        }
        return Optional.ofNullable((Number) value);
    }

    private static Optional<Number> remembered(MonitorTable table, String measure) {
        return table.session().facts().overNoRows(table.monitor(), measure, unused -> ask(table, measure));
    }

    /** A share of no rows divides by zero, which is an error on one database and NaN on the next. Both mean no data. */
    private static Optional<Number> ask(MonitorTable table, String measure) {
        String sql = table.overNoRows(Sql.aliased(List.of(measure, Aggregation.COUNT)));
        List<Number> values = new ArrayList<>();
        try {
            table.session()
                    .send(
                            new Statement(sql, 1, Statement.Purpose.DESCRIBE, List.of(table.monitor())),
                            row -> number(row.value(0), measure).ifPresent(values::add));
        } catch (SourceException e) {
            if (e.kind() != SourceException.Kind.STATEMENT) {
                throw e;
            }
        }
        return values.stream().filter(value -> Numbers.exact(value) != null).findFirst();
    }
}
