package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.measure.Measure;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads an author's measure. */
public final class Aggregates {
    private Aggregates() {}

    static void byKey(Request<Need.Aggregate, Map<Key, Optional<Number>>> request, Table table, Batch batch) {
        Need.Aggregate need = request.need();
        batch.add(Aggregation.of(
                request, table, need.span(), null, List.of(Aggregation.COUNT, need.measure()), groups -> {
                    Map<Key, Optional<Number>> values = new LinkedHashMap<>();
                    groups.forEach((key, measures) -> values.put(key, number(measures.get(1), need.measure())));
                    request.answer(values);
                }));
    }

    static void overNoRows(Request<Need.OverNoRows, Optional<Number>> request, Table table, Batch batch) {
        String sql = request.need().measure();
        Measure measure = Measure.of(table.dialect().syntax(), sql);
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

    private static Optional<Number> remembered(Table table, String measure) {
        return table.session().facts().overNoRows(table.monitor(), measure, unused -> ask(table, measure));
    }

    /** A share of no rows divides by zero, which is an error on one database and NaN on the next. Both mean no data. */
    private static Optional<Number> ask(Table table, String measure) {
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
