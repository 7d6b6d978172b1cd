package dev.belfry.engine.querying.plan.rolling;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.measure.Call;
import dev.belfry.engine.querying.plan.measure.Formula;
import dev.belfry.engine.querying.plan.measure.Merging;
import dev.belfry.engine.querying.plan.scan.Scan;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.support.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A scan that gives partial aggregates for each bucket of time, and the way to put them together again. */
final class PartialScan {

    private record Part(Call call, String condition) {}

    private final Scan scan;
    private final long width;
    private final List<Part> parts = new ArrayList<>();

    /** For each cell, the places of its parts. */
    private final List<List<Integer>> places = new ArrayList<>();

    /** @param width of a bucket, in seconds */
    PartialScan(Scan scan, long width) {
        this.scan = scan;
        this.width = width;
        for (Scan.Cell cell : scan.cells()) {
            places.add(formula(cell).parts().stream()
                    .map(call -> Lists.place(parts, new Part(call, cell.condition())))
                    .toList());
        }
    }

    /** The groups of each bucket. */
    Map<Long, Map<Scan.Group, List<@Nullable Object>>> read(List<Span> spans, Session session) {
        TimeColumn time = scan.table().time();
        Dialect dialect = session.dialect();
        String bucket = dialect.floorDiv(dialect.epochMicros(time.sql(), time.kind()), width * 1_000_000);
        List<String> aggregates =
                parts.stream().map(part -> part.call().sql(part.condition())).toList();
        List<String> edges = spans.stream()
                .map(span -> String.join(" AND ", scan.table().bounds(span)))
                .toList();
        // An index serves an OR of ranges, and one SELECT is planned in half the time. Pruning needs plain bounds.
        List<String> selects = dialect.hasIndexes() ? List.of(Sql.anyOf(edges)) : edges;
        String sql = selects.stream()
                .map(bounds -> scan.select(bucket, true, aggregates, List.of(bounds)))
                .collect(Collectors.joining("\nUNION ALL\n"));
        Map<Long, Map<Scan.Group, List<@Nullable Object>>> buckets = new HashMap<>();
        List<Column> columns = session.send(
                new Statement(
                        sql,
                        RollingWindows.MAX_GROUPS,
                        Statement.Purpose.READ,
                        SharedStatement.monitors(scan.aggregations())),
                row -> scan.collect(
                        row, buckets.computeIfAbsent(Sql.integer(row.value(0)), unused -> new HashMap<>())));
        requireMergeable(columns.subList(columns.size() - parts.size(), columns.size()));
        return buckets;
    }

    Map<Scan.Group, List<@Nullable Object>> merged(
            Map<Scan.Group, List<@Nullable Object>> base, Collection<Map<Scan.Group, List<@Nullable Object>>> buckets) {
        Map<Scan.Group, List<@Nullable Object>> all = new LinkedHashMap<>(base);
        buckets.forEach(bucket -> bucket.forEach((group, values) -> all.merge(group, values, this::merged)));
        return all;
    }

    void deliver(Map<Scan.Group, List<@Nullable Object>> groups) {
        if (groups.keySet().stream()
                        .map(group -> new Scan.Group(group.tuple(), Merging.folded(group.key())))
                        .distinct()
                        .count()
                < groups.size()) {
            throw new IllegalStateException("only the database knows whether these keys are the same");
        }
        scan.deliver(
                groups,
                (values, cell, judge) -> formula(scan.cells().get(cell))
                        .value(place -> values.get(places.get(cell).get(place)), judge));
    }

    static boolean agree(Map<Scan.Group, List<@Nullable Object>> before, Map<Scan.Group, List<@Nullable Object>> now) {
        return before.size() == now.size()
                && before.entrySet().stream().allMatch(group -> {
                    List<@Nullable Object> values = now.get(group.getKey());
                    return values != null
                            && IntStream.range(0, values.size())
                                    .allMatch(
                                            i -> Merging.isSame(group.getValue().get(i), values.get(i)));
                });
    }

    private List<@Nullable Object> merged(List<@Nullable Object> some, List<@Nullable Object> others) {
        List<@Nullable Object> values = new ArrayList<>(parts.size());
        for (int i = 0; i < parts.size(); i++) {
            values.add(Merging.merged(parts.get(i).call().function(), some.get(i), others.get(i)));
        }
        return values;
    }

    private void requireMergeable(List<Column> ofParts) {
        for (int cell = 0; cell < places.size(); cell++) {
            formula(scan.cells().get(cell))
                    .requireMergeable(
                            places.get(cell).stream().map(ofParts::get).toList());
        }
    }

    private static Formula formula(Scan.Cell cell) {
        return Objects.requireNonNull(cell.measure().formula());
    }
}
