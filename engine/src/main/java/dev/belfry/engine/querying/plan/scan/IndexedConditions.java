package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Explain;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Removes from a shared scan the sets whose conditions an index serves. Alone they read a few rows, while in the scan
 * they would test every row. The database's planner is asked which they are. If it cannot say, all are removed.
 */
final class IndexedConditions {
    /** An index serves a condition if filtering by it costs less than this share of testing every row. */
    private static final double SHARE = 0.5;

    /** @param reach the power of two nearest to the span's seconds, since an index on time wins for a short one */
    private record ExplainKey(List<String> conditions, int reach) {}

    private final List<ReadSet> sets;
    private final MonitorTable table;
    private final List<String> common;
    private final Span span;

    private IndexedConditions(List<ReadSet> sets) {
        this.sets = sets;
        this.table = sets.get(0).first().table();
        this.common = Scan.common(sets);
        this.span = Scan.hull(sets);
    }

    /** Divides the sets of one scan into one or more scans. */
    static Collection<List<ReadSet>> part(List<ReadSet> sets) {
        return new IndexedConditions(sets).part();
    }

    private Collection<List<ReadSet>> part() {
        Map<Object, Boolean> served = table.session().facts().indexed(table.monitor());
        List<ExplainKey> unknown = sets.stream()
                .filter(set -> !common.containsAll(set.conditions()))
                .map(this::subject)
                .filter(subject -> !served.containsKey(subject))
                .distinct()
                .toList();
        if (!unknown.isEmpty()) {
            List<Boolean> answers = ask(unknown);
            IntStream.range(0, unknown.size()).forEach(i -> served.put(unknown.get(i), answers.get(i)));
        }
        return Lists.grouped(sets, set -> served.getOrDefault(subject(set), false) ? set.conditions() : List.of())
                .values();
    }

    private ExplainKey subject(ReadSet set) {
        return new ExplainKey(set.conditions(), Math.getExponent(ReadSet.seconds(span)));
    }

    private List<Boolean> ask(List<ExplainKey> subjects) {
        Explain explain = table.dialect().explain();
        List<Explain.Cost> costs = new ArrayList<>();
        try {
            // A dry run gives no columns.
            if (explain != null && send(explain, subjects, costs).isEmpty()) {
                return Collections.nCopies(subjects.size(), false);
            }
        } catch (SourceException e) {
            costs.clear();
        }
        costs.sort(Comparator.comparing(Explain.Cost::rank));
        return IntStream.range(0, subjects.size())
                .mapToObj(i -> costs.size() != 2 * subjects.size()
                        || costs.get(2 * i).amount()
                                < SHARE * costs.get(2 * i + 1).amount())
                .toList();
    }

    private List<Column> send(Explain explain, List<ExplainKey> subjects, List<Explain.Cost> costs) {
        List<String> shared = new ArrayList<>(table.bounds(span));
        shared.addAll(common);
        shared.addAll(new LiftedColumns(sets.get(0).lifted(), Scan.tuples(sets)).conditions(true));
        List<String> selects = new ArrayList<>();
        for (ExplainKey subject : subjects) {
            String own = subject.conditions().stream()
                    .filter(condition -> !common.contains(condition))
                    .collect(Collectors.joining(" AND "));
            selects.add(select(
                    Aggregation.COUNT,
                    Stream.concat(shared.stream(), Stream.of(own)).toList()));
            selects.add(select(table.dialect().countIf(own), shared));
        }
        return table.session()
                .send(
                        new Statement(
                                explain.prefix() + "SELECT " + Sql.aliased(selects),
                                Scan.MAX_CELLS,
                                Statement.Purpose.DESCRIBE,
                                List.of(table.monitor())),
                        row -> explain.cost().apply(row).ifPresent(costs::add));
    }

    private String select(String aggregate, List<String> conditions) {
        return "(SELECT " + aggregate + " FROM "
                + sets.get(0).first().relation().from() + Sql.where(conditions) + ")";
    }
}
