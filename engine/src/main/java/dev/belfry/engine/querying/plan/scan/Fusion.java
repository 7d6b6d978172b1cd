package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.support.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which reads share a scan. An aggregate with its own condition adds about a third to the cost of every row in
 * the scan, so a set joins a scan only if it needs a good share of those rows.
 */
public final class Fusion {
    private static final int MAX_SETS = 24;
    private static final int MAX_VARIANTS = 12;
    private static final int LEAST_SHARE = 8;
    private static final int CANDIDATES = 8;

    /** How much longer than a set's own span its scan may be. */
    private static final double STRETCH_WITH_INDEXES = 1.25;

    private static final double STRETCH_WITH_COLUMNS = 32;

    /** @param same whatever else must be equal */
    private record ScanKey(Read.Relation relation, List<Filter.Operand> lifted, List<Object> same) {}

    private record Variant(Span span, List<String> conditions) {}

    private final boolean indexed;

    public Fusion(Dialect dialect) {
        this.indexed = dialect.hasIndexes();
    }

    public List<Scan> scans(List<Read> reads) {
        return Lists.grouped(ReadSet.of(reads, indexed), this::scanKey).values().stream()
                .flatMap(scanKey -> pack(scanKey).stream())
                .flatMap(sets -> indexed ? IndexedConditions.part(sets).stream() : Stream.of(sets))
                .map(Scan::new)
                .toList();
    }

    private ScanKey scanKey(ReadSet set) {
        Read read = set.first();
        boolean probe = indexed && set.lifted().isEmpty();
        List<Object> same = new ArrayList<>();
        if (probe) {
            same.add(set.pinned());
        }
        if (!read.measures().stream().allMatch(MeasureSql::isUnderstood)
                || read.relation().grid() instanceof TimeGrid.Gaps) {
            same.add(variant(set));
        }
        // On its own, a MAX stops at the first row of an index, so it joins no other aggregate.
        if (probe && read.measures().size() == 1 && read.relation().keys().isEmpty()) {
            same.add(List.of(variant(set), read.measures()));
        }
        return new ScanKey(read.relation(), set.lifted(), same);
    }

    private List<List<ReadSet>> pack(List<ReadSet> scanKey) {
        List<List<ReadSet>> scans = new ArrayList<>();
        for (ReadSet set : scanKey.stream()
                .sorted(Comparator.comparing(each -> -ReadSet.seconds(each.span())))
                .toList()) {
            scans.subList(Math.max(0, scans.size() - CANDIDATES), scans.size()).stream()
                    .filter(scan ->
                            fits(Stream.concat(scan.stream(), Stream.of(set)).toList()))
                    .findFirst()
                    .ifPresentOrElse(scan -> scan.add(set), () -> scans.add(new ArrayList<>(List.of(set))));
        }
        return scans;
    }

    private boolean fits(List<ReadSet> sets) {
        if (sets.size() > MAX_SETS
                || sets.stream().map(Fusion::variant).distinct().count() > MAX_VARIANTS) {
            return false;
        }
        Span hull = Scan.hull(sets);
        double stretch = indexed ? STRETCH_WITH_INDEXES : STRETCH_WITH_COLUMNS;
        if (!sets.stream().allMatch(set -> ReadSet.seconds(hull) <= ReadSet.seconds(set.span()) * stretch)) {
            return false;
        }
        Set<Tuple> tuples = Scan.tuples(sets);
        return sets.get(0).fits(tuples)
                && sets.stream().allMatch(set -> set.reads().size() * LEAST_SHARE >= tuples.size());
    }

    private static Variant variant(ReadSet set) {
        return new Variant(set.span(), set.conditions());
    }
}
