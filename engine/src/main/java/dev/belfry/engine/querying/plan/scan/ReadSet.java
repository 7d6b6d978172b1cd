package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.support.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads that differ only in what some columns must equal. Those columns are "lifted", which is moved from WHERE into
 * GROUP BY, so that one scan answers all the reads.
 *
 * @param pinned the equalities that are the same for all
 * @param reads by their literals for the lifted columns
 */
record ReadSet(Read first, Span span, List<Filter.Operand> lifted, List<String> pinned, Map<Tuple, List<Read>> reads) {

    /** With an index, so few reads are faster one by one than as a scan. Without one, they are still cheap. */
    private static final int MAX_PROBES = 8;

    private record Likeness(
            Read.Relation relation,
            Span span,
            Set<Filter.Operand> operands,
            List<String> others,
            List<MeasureSql> measures,

            boolean narrows) {}

    static List<ReadSet> of(List<Read> reads, boolean indexed) {
        return Lists.grouped(
                        reads,
                        read -> new Likeness(
                                read.relation(),
                                read.span(),
                                read.filter().equalities().keySet(),
                                read.filter().others(),
                                read.measures(),
                                read.enough() != null))
                .values()
                .stream()
                .flatMap(alike -> lift(alike, indexed))
                .toList();
    }

    private static Stream<ReadSet> lift(List<Read> alike, boolean indexed) {
        ReadSet whole = together(alike);
        if (whole.lifted.isEmpty()) {
            return Stream.of(whole);
        }
        if ((indexed && whole.reads.size() <= MAX_PROBES)
                || !whole.first.measures().stream().allMatch(MeasureSql::isGroupable)) {
            return whole.reads.values().stream().map(ReadSet::together);
        }
        return whole.fits(whole.reads.keySet())
                ? Stream.of(whole)
                : Lists.halves(alike).stream().flatMap(half -> lift(half, indexed));
    }

    /** Whether one statement can hold so many literals, and give a cell for each in every bucket. */
    boolean fits(Set<Tuple> tuples) {
        long cells = first.relation().spans().stream()
                .mapToLong(first.relation().grid()::cellsPerKey)
                .sum();
        return LiftedColumns.fits(tuples) && (tuples.size() == 1 || tuples.size() * cells <= Scan.MAX_CELLS);
    }

    private static ReadSet together(List<Read> reads) {
        List<Filter.Operand> lifted = new ArrayList<>();
        List<String> pinned = new ArrayList<>();
        reads.get(0).filter().equalities().forEach((operand, literal) -> {
            if (reads.stream()
                    .allMatch(read -> literal.equals(read.filter().equalities().get(operand)))) {
                pinned.add(operand.column() + " = " + literal);
            } else {
                lifted.add(operand);
            }
        });
        return new ReadSet(
                reads.get(0),
                span(reads),
                lifted,
                pinned,
                Lists.grouped(
                        reads,
                        read -> new Tuple(lifted.stream()
                                .map(operand -> Objects.requireNonNull(
                                        read.filter().equalities().get(operand)))
                                .toList())));
    }

    /** The span is narrowed only if that halves it, since the whole span may share a scan with other sets. */
    private static Span span(List<Read> reads) {
        Span whole = reads.get(0).span();
        Span narrow = reads.stream()
                .map(read -> new Span(read.enough(), whole.end()))
                .reduce(Span::hull)
                .orElseThrow();
        return 2 * seconds(narrow) < seconds(whole) ? narrow : whole;
    }

    static double seconds(Span span) {
        Duration length = span.length();
        return length == null ? Double.POSITIVE_INFINITY : length.toMillis() / 1e3;
    }

    /** All but those on time and on lifted columns. */
    List<String> conditions() {
        return Stream.concat(pinned.stream(), first.filter().others().stream()).toList();
    }
}
