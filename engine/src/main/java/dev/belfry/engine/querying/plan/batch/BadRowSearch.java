package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.BadRows;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.session.RowRange;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows on which an aggregation's SQL fails, since a database does not say. It halves the span until one
 * timestamp is left, and then halves the rows of that timestamp by a hash of the columns that the SQL reads.
 */
final class BadRowSearch {
    private static final int MAX_STATEMENTS = 150;
    private static final Duration PAUSE = Duration.ofMinutes(5);

    private final Aggregation aggregation;
    private final MonitorTable table;
    private final Map<RowRange, String> causes = new LinkedHashMap<>();
    private int statements;

    BadRowSearch(Aggregation aggregation) {
        this.aggregation = aggregation;
        this.table = aggregation.table();
    }

    /**
     * Whether another attempt would leave out rows that the failed one read.
     *
     * @param searches how many more may be made in this evaluation
     */
    boolean leavesOutMore(RuntimeException failure, AtomicInteger searches) {
        if (!SourceException.is(failure, SourceException.Kind.STATEMENT)
                || table.which().time() == null) {
            return false;
        }
        BadRows known = BadRows.of(table);
        try {
            if (!known.maySearch(table.at()) || failsWithoutRows() || searches.getAndDecrement() <= 0) {
                return false;
            }
            aggregation.spans().stream()
                    .map(span -> new RowRange(span, null))
                    .forEach(rows -> search(rows, failure(rows)));
        } catch (RuntimeException e) {
            known.searchAgainAt(table.at().plus(PAUSE));
            return false;
        }
        if (statements >= MAX_STATEMENTS) {
            known.searchAgainAt(table.at().plus(PAUSE));
        }
        // Leaving out a span that was not searched hides good rows. A predicate then sees less, but a total would be
        // wrong.
        if (!table.monitor().what().matchesRows()
                && !causes.keySet().stream().allMatch(rows -> isInstant(rows.span()))) {
            return false;
        }
        causes.forEach((rows, cause) -> known.add(new BadRow(lastInstant(rows.span()), cause)));
        return known.leaveOut(List.copyOf(causes.keySet()));
    }

    private boolean failsWithoutRows() {
        TableFacts facts = table.session().facts();
        List<TableFacts.Probe> probes = aggregation.pieces().stream()
                .map(piece -> new TableFacts.Probe(table.monitor(), piece))
                .toList();
        facts.learn(probes);
        return probes.stream().anyMatch(probe -> facts.failure(probe) != null)
                || failure(new RowRange(new Span(table.at(), table.at()), null)) != null;
    }

    /** @param cause why the SQL fails on these rows; null if it does not */
    private void search(RowRange rows, @Nullable String cause) {
        if (cause == null) {
            return;
        }
        List<RowRange> halves = statements < MAX_STATEMENTS ? halves(rows) : List.of(rows);
        if (halves.size() == 1) {
            causes.put(halves.get(0), cause);
            return;
        }
        String inFirst = failure(halves.get(0));
        search(halves.get(0), inFirst);
        search(halves.get(1), inFirst == null ? cause : failure(halves.get(1)));
    }

    /** Only one if the rows cannot be told apart. The newer half is first, so that it is done if the statements run out. */
    private List<RowRange> halves(RowRange rows) {
        Span span = isInstant(rows.span()) ? rows.span() : firstToLastRow(rows);
        if (isInstant(span)) {
            return halvesByHash(new RowRange(span, rows.condition()));
        }
        Instant middle = Span.instant(span.startMicros() + (span.endMicros() - span.startMicros()) / 2);
        return List.of(
                new RowRange(new Span(middle, span.end()), null), new RowRange(new Span(span.start(), middle), null));
    }

    private Span firstToLastRow(RowRange rows) {
        TimeColumn time = table.time();
        List<Instant> ends = extremes(time.sql(), rows).stream()
                .map(value -> time.instant(value, rows.span()).truncatedTo(ChronoUnit.MICROS))
                .toList();
        return Span.through(ends.get(0), ends.get(1));
    }

    private List<RowRange> halvesByHash(RowRange rows) {
        List<String> columns = columnsRead();
        String hash = columns.isEmpty() ? null : table.dialect().hash(columns);
        if (hash == null) {
            return List.of(rows);
        }
        BiFunction<Long, Long, RowRange> between =
                (least, most) -> new RowRange(rows.span(), "%s BETWEEN %s AND %s".formatted(hash, least, most));
        try {
            List<Object> ends = extremes(hash, rows);
            long least = Sql.integer(ends.get(0));
            long most = Sql.integer(ends.get(1));
            // The mean, rounded down, in a way that cannot overflow.
            long middle = (least & most) + ((least ^ most) >> 1);
            return least == most
                    ? List.of(between.apply(least, most))
                    : List.of(between.apply(least, middle), between.apply(middle + 1, most));
        } catch (SourceException e) {
            // A query or a view can fail while it works out the very columns that would be hashed.
            requireFaultOfStatement(e);
            return List.of(rows);
        }
    }

    private List<String> columnsRead() {
        Syntax syntax = table.dialect().syntax();
        List<String> pieces = new ArrayList<>(aggregation.filter().conditions());
        pieces.addAll(perRowAggregates());
        Tokens code = Tokens.of(syntax, String.join(", ", pieces));
        return table.session().facts().columns(table.monitor()).stream()
                .map(Column::name)
                .filter(name -> code.has(name) || code.has(syntax.quote(name)))
                .map(syntax::quote)
                .toList();
    }

    /** Arithmetic on totals is left out, since no single row makes it fail. */
    private List<String> perRowAggregates() {
        List<String> aggregates = new ArrayList<>(List.of(Aggregation.COUNT));
        aggregation.keys().forEach(key -> aggregates.add("COUNT(" + key + ")"));
        aggregation.measures().forEach(measure -> aggregates.addAll(measure.aggregates()));
        return aggregates;
    }

    /** Why the SQL fails on these rows; null if it does not. */
    private @Nullable String failure(RowRange rows) {
        Filter filter = BadRows.avoiding(table, aggregation.filter(), List.of(rows.span()));
        try {
            query(
                    perRowAggregates(),
                    rows,
                    BadRows.onlyWhere(rows.conditions(table), filter).conditions(),
                    row -> {});
            return null;
        } catch (SourceException e) {
            requireFaultOfStatement(e);
            return String.valueOf(e.getMessage());
        }
    }

    /** The least and the greatest value of an expression. */
    private List<Object> extremes(String expression, RowRange rows) {
        List<Object> ends = new ArrayList<>();
        query(
                List.of("MIN(" + expression + ")", "MAX(" + expression + ")"),
                rows,
                List.of(),
                row -> Sql.values(row, 0, 2).forEach(value -> ends.add(Objects.requireNonNull(value))));
        return ends;
    }

    private void query(List<String> selected, RowRange rows, List<String> further, Consumer<ResultRow> eachRow) {
        statements++;
        String sql = "SELECT " + Sql.aliased(selected) + "\nFROM " + table.from(aggregation.span())
                + Sql.where(Stream.concat(rows.conditions(table).stream(), further.stream())
                        .toList());
        table.session().send(new Statement(sql, 1, Statement.Purpose.LOOK_BACK, List.of(table.monitor())), eachRow);
    }

    private Instant lastInstant(Span span) {
        return span.end() == null ? table.at() : Span.instant(span.endMicros() - 1);
    }

    private static boolean isInstant(Span span) {
        return span.length() != null && span.endMicros() - span.startMicros() <= 1;
    }

    private static void requireFaultOfStatement(SourceException failure) {
        if (failure.kind() != SourceException.Kind.STATEMENT) {
            throw failure;
        }
    }
}
