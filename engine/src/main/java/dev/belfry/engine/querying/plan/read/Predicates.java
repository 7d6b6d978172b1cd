package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.policy.Aggregator;
import dev.belfry.engine.querying.plan.policy.Policies;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the rows that meet a monitor's {@code sql} or {@code java}. */
record Predicates(Aggregator aggregator, Policies policies) {
    void matches(Request<Need.Matches, Map<Key, Need.Match>> request, MonitorTable table, Batch batch) {
        Span span = table.window(request.need().span());
        // Where a window is read in slices, a day belongs to the newest slice that touches it.
        Instant end = span.end() != null && span.end().isBefore(table.at())
                ? table.window(new Span(span.end(), null)).start()
                : span.end();
        Aggregation wanted = of(table, new Span(span.start(), end));
        aggregator.totals(
                request,
                wanted,
                policies.forWindow(wanted),
                batch,
                (key, measures) -> match(table, Sql.integer(measures[0]), measures.length > 1 ? measures[1] : null));
    }

    /** The number of matching rows and, if they have a time, the newest. */
    static Aggregation of(MonitorTable table, Span span) {
        Filter matching = table.sql().matching();
        return table.which().time() == null
                ? Aggregation.of(table, Aggregation.Kind.TOTALS, span, matching, Aggregation.COUNT)
                : Aggregation.of(
                        table, Aggregation.Kind.TOTALS, span, matching, Aggregation.COUNT, Aggregation.newest(table));
    }

    /** Rows that tie for newest are all judged, so the result does not depend on their order. */
    void latest(Request<Need.Latest, Map<Key, Need.Match>> request, MonitorTable table, Batch batch) {
        String condition = Objects.requireNonNullElse(table.monitor().what().condition(), "1 = 1");
        String matched =
                "MAX(CASE WHEN (" + condition + ") THEN " + table.time().sql() + " END)";
        Aggregation wanted = Aggregation.of(
                table,
                Aggregation.Kind.NEWEST,
                table.window(request.need().span()),
                table.sql().where(),
                Aggregation.newest(table),
                matched);
        aggregator.totals(request, wanted, policies.forWindow(wanted), batch, (key, times) -> {
            Object newest = Objects.requireNonNull(times[0]);
            boolean staysOpen = times.length > 2
                    && newest.equals(times[2])
                    && request.need().open().contains(key);
            return newest.equals(times[1]) || staysOpen ? match(table, 1, newest) : null;
        });
    }

    private static Need.Match match(MonitorTable table, long count, @Nullable Object newest) {
        return new Need.Match(
                count, (Instant) newest, newest != null && table.time().kind() == Column.Kind.DATE);
    }
}
