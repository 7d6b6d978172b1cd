package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.measure.Measure;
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
 * Aggregations that differ only in what some columns must equal. Those columns are lifted into GROUP BY.
 *
 * @param pinned the equalities that are the same for all
 * @param aggregations by their literals for the lifted columns
 */
record AggregationSet(
        Aggregation first,
        Span span,
        List<Filter.Operand> lifted,
        List<String> pinned,
        Map<Tuple, List<Aggregation>> aggregations) {

    /** An index answers this few faster one by one than any scan would, and no index makes them slow. */
    private static final int MAX_PROBES = 8;

    private record Likeness(
            Aggregation.RowRange rows,
            Set<Filter.Operand> operands,
            List<String> others,
            List<Measure> measures,
            boolean rolls,
            boolean narrows) {}

    static List<AggregationSet> of(List<Aggregation> aggregations, boolean indexed) {
        return Lists.grouped(
                        aggregations,
                        aggregation -> new Likeness(
                                aggregation.rows(),
                                aggregation.filter().equalities().keySet(),
                                aggregation.filter().others(),
                                aggregation.measures(),
                                aggregation.canRoll(),
                                aggregation.enough() != null))
                .values()
                .stream()
                .flatMap(alike -> lift(alike, indexed))
                .toList();
    }

    private static Stream<AggregationSet> lift(List<Aggregation> alike, boolean indexed) {
        AggregationSet whole = together(alike);
        if (whole.lifted.isEmpty()) {
            return Stream.of(whole);
        }
        if ((indexed && whole.aggregations.size() <= MAX_PROBES)
                || !whole.first.measures().stream().allMatch(Measure::isGroupable)) {
            return whole.aggregations.values().stream().map(AggregationSet::together);
        }
        return LiftedColumns.fits(whole.aggregations.keySet())
                ? Stream.of(whole)
                : Lists.halves(alike).stream().flatMap(half -> lift(half, indexed));
    }

    private static AggregationSet together(List<Aggregation> aggregations) {
        List<Filter.Operand> lifted = new ArrayList<>();
        List<String> pinned = new ArrayList<>();
        aggregations.get(0).filter().equalities().forEach((operand, literal) -> {
            if (aggregations.stream()
                    .allMatch(aggregation ->
                            literal.equals(aggregation.filter().equalities().get(operand)))) {
                pinned.add(operand.column() + " = " + literal);
            } else {
                lifted.add(operand);
            }
        });
        return new AggregationSet(
                aggregations.get(0),
                span(aggregations),
                lifted,
                pinned,
                Lists.grouped(
                        aggregations,
                        aggregation -> new Tuple(lifted.stream()
                                .map(operand -> Objects.requireNonNull(
                                        aggregation.filter().equalities().get(operand)))
                                .toList())));
    }

    /** A span that is not much shorter is left whole, since it may then share a scan. */
    private static Span span(List<Aggregation> aggregations) {
        Span whole = aggregations.get(0).rows().span();
        Span narrow = aggregations.stream()
                .map(aggregation -> new Span(aggregation.enough(), whole.end()))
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
