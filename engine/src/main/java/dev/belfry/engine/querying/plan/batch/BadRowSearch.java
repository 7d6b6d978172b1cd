package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.verdict.BadRow;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows on which an aggregation's SQL fails, by halving its span until only their times are left. */
final class BadRowSearch {
    private static final int MAX_STATEMENTS = 100;
    private static final Duration PAUSE = Duration.ofMinutes(5);

    private final Aggregation aggregation;
    private final Table table;
    private final List<Span> leftOut = new ArrayList<>();
    private final List<BadRow> found = new ArrayList<>();
    private int statements;

    BadRowSearch(Aggregation aggregation) {
        this.aggregation = aggregation;
        this.table = aggregation.table();
    }

    /**
     * Whether another attempt would leave out rows that this one read.
     *
     * @param searches how many more may be made now
     */
    boolean leavesOutMore(RuntimeException failure, AtomicInteger searches) {
        try {
            if (!SourceException.is(failure, SourceException.Kind.STATEMENT)
                    || table.which().time() == null
                    || !table.badRows().maySearch(table.at())
                    || failsWithoutRows()
                    || searches.getAndDecrement() <= 0) {
                return false;
            }
            aggregation.spans().forEach(span -> search(span, failure(span)));
        } catch (RuntimeException e) {
            table.badRows().searchAgainAt(table.at().plus(PAUSE));
            return false;
        }
        if (statements >= MAX_STATEMENTS) {
            table.badRows().searchAgainAt(table.at().plus(PAUSE));
            // Good rows would be left out too. A predicate then sees less, but a total would be wrong.
            if (!table.monitor().what().matchesRows()) {
                return false;
            }
        }
        found.forEach(table.badRows()::add);
        return table.badRows().leaveOut(leftOut);
    }

    private boolean failsWithoutRows() {
        TableFacts facts = table.session().facts();
        List<TableFacts.Probe> probes = aggregation.pieces().stream()
                .map(piece -> new TableFacts.Probe(table.monitor(), piece))
                .toList();
        facts.learn(probes);
        return probes.stream().anyMatch(probe -> facts.failure(probe) != null)
                || failure(new Span(table.at(), table.at())) != null;
    }

    /** The newer half goes first, so that it is done if the statements run out. */
    private void search(Span span, @Nullable String cause) {
        if (cause == null) {
            return;
        }
        Span rows = statements < MAX_STATEMENTS ? narrowed(span) : span;
        Instant last = rows.end() == null ? table.at() : Span.instant(rows.endMicros() - 1);
        if (statements >= MAX_STATEMENTS || rows.endMicros() - rows.startMicros() <= 1) {
            leftOut.add(rows);
            found.add(new BadRow(last, cause));
            return;
        }
        Instant middle = Span.instant(rows.startMicros() + (rows.endMicros() - rows.startMicros()) / 2);
        Span newer = new Span(middle, rows.end());
        Span older = new Span(rows.start(), middle);
        String inNewer = failure(newer);
        search(newer, inNewer);
        search(older, inNewer == null ? cause : failure(older));
    }

    /** From the span's first row through its last. */
    private Span narrowed(Span span) {
        TimeColumn time = table.time();
        List<Instant> ends = new ArrayList<>();
        query(
                List.of("MIN(" + time.sql() + ")", "MAX(" + time.sql() + ")"),
                span,
                List.of(),
                row -> IntStream.range(0, 2)
                        .forEach(i -> ends.add(time.instant(Objects.requireNonNull(row.value(i)), span)
                                .truncatedTo(ChronoUnit.MICROS))));
        return Span.through(ends.get(0), ends.get(1));
    }

    /** Only what is worked out for each row is tried, since arithmetic on totals fails for no one row. */
    private @Nullable String failure(Span span) {
        List<String> selected = Stream.of(
                        Stream.of(Aggregation.COUNT),
                        aggregation.keys().stream().map(key -> "COUNT(" + key + ")"),
                        aggregation.measures().stream().flatMap(measure -> measure.aggregates().stream()))
                .flatMap(Function.identity())
                .toList();
        Filter filter = table.guarded(table.guarded(aggregation.filter(), List.of(span)), List.of(span), List.of());
        try {
            query(selected, span, filter.conditions(), row -> {});
            return null;
        } catch (SourceException e) {
            if (e.kind() != SourceException.Kind.STATEMENT) {
                throw e;
            }
            return String.valueOf(e.getMessage());
        }
    }

    private void query(List<String> selected, Span span, List<String> conditions, Consumer<ResultRow> eachRow) {
        statements++;
        String sql = "SELECT " + Sql.aliased(selected) + "\nFROM " + table.from(aggregation.span())
                + Sql.where(Stream.concat(table.bounds(span).stream(), conditions.stream())
                        .toList());
        table.session().send(new Statement(sql, 1, Statement.Purpose.LOOK_BACK, List.of(table.monitor())), eachRow);
    }
}
