package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.measure.Call;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.scan.Fusion;
import dev.belfry.engine.querying.plan.scan.Read;
import dev.belfry.engine.querying.plan.scan.Scan;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.support.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Packs scans into statements. Scans that return the same types, such as one on each tenant's table, are joined by
 * UNION ALL. Index probes are joined side by side.
 */
final class ScanStatements {
    private static final int MAX_BRANCHES = 25;

    /** The cost of planning a join grows steeply with its tables. */
    private static final int MAX_JOINED = 5;

    private record Shape(
            List<String> keys, List<String> aggregates, TimeGrid grid, List<Span> spans, Statement.Purpose purpose) {
        static Shape of(Scan scan) {
            return new Shape(scan.keys(), scan.aggregates(), scan.grid(), scan.gridSpans(), scan.purpose());
        }
    }

    private final Session session;

    ScanStatements(Session session) {
        this.session = session;
    }

    List<SharedStatement<Read>> plan(List<Read> reads) {
        List<SharedStatement<Read>> statements = new ArrayList<>();
        List<Scan> small = new ArrayList<>();
        for (Scan scan : new Fusion(session.dialect()).scans(reads)) {
            if (scan.lifts()) {
                statements.add(united(List.of(scan)));
            } else {
                small.add(scan);
            }
        }
        List<Scan> probes = new ArrayList<>();
        for (List<Scan> alike : Lists.grouped(small, Shape::of).values()) {
            if (isProbe(alike.get(0)) && alike.size() < MAX_JOINED) {
                probes.addAll(alike);
            } else {
                chunks(sameTypes(alike), MAX_BRANCHES).map(this::united).forEach(statements::add);
            }
        }
        chunks(Lists.grouped(probes, Scan::purpose).values(), MAX_JOINED)
                .map(some -> some.size() == 1 ? united(some) : joined(some))
                .forEach(statements::add);
        return statements;
    }

    private static Stream<List<Scan>> chunks(Collection<List<Scan>> groups, int size) {
        return groups.stream().flatMap(group -> Lists.chunks(group, size).stream());
    }

    /** A probe returns exactly one row, which an index may find in less time than a round trip takes. */
    private boolean isProbe(Scan scan) {
        return session.dialect().hasIndexes()
                && scan.keys().isEmpty()
                && scan.grid().equals(TimeGrid.Whole.SPAN)
                && scan.measures().stream().allMatch(MeasureSql::isUnderstood);
    }

    /** UNION ALL would coerce a column whose type differs between tables. */
    private Collection<List<Scan>> sameTypes(List<Scan> alike) {
        if (alike.stream().map(scan -> scan.table().which().from()).distinct().count() == 1) {
            return List.of(alike);
        }
        TableFacts facts = session.facts();
        facts.learn(alike.stream().flatMap(ScanStatements::probes).toList());
        return Lists.grouped(
                        alike,
                        scan -> probes(scan)
                                .map(facts::known)
                                .map(column -> column == null ? (Object) scan : column.type())
                                .toList())
                .values();
    }

    private static Stream<TableFacts.Probe> probes(Scan scan) {
        Stream<String> measures = scan.measures().stream()
                .filter(measure -> measure.soleCall().filter(Call::counts).isEmpty())
                .map(measure -> measure.sql(""));
        return Stream.concat(scan.keys().stream(), measures)
                .map(sql -> new TableFacts.Probe(scan.table().monitor(), sql));
    }

    /** Scans that return the same types, as one UNION ALL. */
    private SharedStatement<Read> united(List<Scan> scans) {
        return new SharedStatement<>(reads(scans), () -> {
            String sql = IntStream.range(0, scans.size())
                    .mapToObj(i -> scans.get(i).select(i))
                    .collect(Collectors.joining("\nUNION ALL\n"));
            List<Column> columns = send(
                    sql,
                    scans,
                    row -> scans.get((int) Sql.integer(row.value(0))).collect(row, 0));
            scans.stream().flatMap(scan -> scan.answers(columns)).toList().forEach(Runnable::run);
        });
    }

    /** Probes of any types, side by side in one row. */
    private SharedStatement<Read> joined(List<Scan> probes) {
        return new SharedStatement<>(reads(probes), () -> {
            String sql = IntStream.range(0, probes.size())
                    .mapToObj(i -> "(" + probes.get(i).select(0) + ") belfry_probe" + i)
                    .collect(Collectors.joining("\nCROSS JOIN ", "SELECT * FROM ", ""));
            send(sql, probes, row -> {
                int offset = 0;
                for (Scan probe : probes) {
                    probe.collect(row, offset);
                    offset += probe.width();
                }
            });
            probes.stream().flatMap(probe -> probe.answers(List.of())).toList().forEach(Runnable::run);
        });
    }

    private List<Column> send(String sql, List<Scan> scans, Consumer<ResultRow> eachRow) {
        return session.send(
                new Statement(sql, Scan.MAX_CELLS, scans.get(0).purpose(), SharedStatement.monitors(reads(scans))),
                eachRow);
    }

    private static List<Read> reads(List<Scan> scans) {
        return scans.stream().flatMap(scan -> scan.reads().stream()).toList();
    }
}
