package dev.belfry.engine.querying.plan.batch;

import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.measure.Call;
import dev.belfry.engine.querying.plan.rolling.RollingWindows;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.scan.Fusion;
import dev.belfry.engine.querying.plan.scan.Scan;
import dev.belfry.engine.querying.plan.scan.Tuple;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.SharedStatement;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.support.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts scans into statements. Those that give the same types, such as one on each tenant's table, travel together, and
 * so do probes.
 */
final class ScanStatements {
    private static final int MAX_BRANCHES = 25;

    /** The cost of planning a join grows steeply with its tables. */
    private static final int MAX_JOINED = 5;

    private record Look(List<String> keys, List<String> aggregates, Statement.Purpose purpose) {}

    private final Session session;
    private final RollingWindows windows;

    ScanStatements(Session session, RollingWindows windows) {
        this.session = session;
        this.windows = windows;
    }

    List<SharedStatement<Aggregation>> plan(List<Aggregation> aggregations) {
        List<SharedStatement<Aggregation>> statements = new ArrayList<>();
        List<Scan> small = new ArrayList<>();
        for (Scan scan : new Fusion(session.dialect()).scans(aggregations)) {
            if (scan.canRoll()) {
                statements.add(rolling(scan));
            } else if (scan.lifts()) {
                statements.add(united(List.of(scan)));
            } else {
                small.add(scan);
            }
        }
        statements.addAll(together(small));
        return statements;
    }

    private SharedStatement<Aggregation> rolling(Scan scan) {
        return new SharedStatement<>(scan.aggregations(), () -> {
            if (!windows.answer(scan, session)) {
                run(List.of(scan));
            }
        });
    }

    private List<SharedStatement<Aggregation>> together(List<Scan> small) {
        List<SharedStatement<Aggregation>> statements = new ArrayList<>();
        List<Scan> probes = new ArrayList<>();
        for (List<Scan> alike : Lists.grouped(small, ScanStatements::look).values()) {
            if (isProbe(alike.get(0)) && alike.size() < MAX_JOINED) {
                probes.addAll(alike);
            } else {
                chunks(sameTypes(alike), MAX_BRANCHES).map(this::united).forEach(statements::add);
            }
        }
        chunks(Lists.grouped(probes, Scan::purpose).values(), MAX_JOINED)
                .map(this::joined)
                .forEach(statements::add);
        return statements;
    }

    private static Stream<List<Scan>> chunks(Collection<List<Scan>> groups, int size) {
        return groups.stream().flatMap(group -> Lists.chunks(group, size).stream());
    }

    /** It gives exactly one row, which an index may find for less than a round trip costs. */
    private boolean isProbe(Scan scan) {
        return session.dialect().hasIndexes()
                && scan.keys().isEmpty()
                && scan.cells().stream().allMatch(cell -> cell.measure().isUnderstood());
    }

    private static Look look(Scan scan) {
        return new Look(scan.keys(), scan.aggregates(), scan.purpose());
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
        Stream<String> measures = scan.cells().stream()
                .map(Scan.Cell::measure)
                .filter(measure -> measure.soleCall().filter(Call::counts).isEmpty())
                .map(measure -> measure.sql(""));
        Table table = scan.table();
        return Stream.concat(table.keys().stream(), measures).map(sql -> new TableFacts.Probe(table.monitor(), sql));
    }

    private SharedStatement<Aggregation> joined(List<Scan> probes) {
        return probes.size() == 1
                ? united(probes)
                : new SharedStatement<>(aggregations(probes), () -> runJoined(probes));
    }

    private SharedStatement<Aggregation> united(List<Scan> scans) {
        return new SharedStatement<>(aggregations(scans), () -> run(scans));
    }

    private void run(List<Scan> scans) {
        List<Map<Scan.Group, List<@Nullable Object>>> groups = new ArrayList<>();
        StringJoiner sql = new StringJoiner("\nUNION ALL\n");
        for (Scan scan : scans) {
            sql.add(scan.select(groups.size()));
            groups.add(new LinkedHashMap<>());
        }
        session.send(
                new Statement(
                        sql.toString(),
                        Scan.MAX_ROWS,
                        scans.get(0).purpose(),
                        SharedStatement.monitors(aggregations(scans))),
                row -> {
                    int branch = (int) Sql.integer(row.value(0));
                    scans.get(branch).collect(row, groups.get(branch));
                });
        for (int i = 0; i < scans.size(); i++) {
            scans.get(i).deliver(groups.get(i));
        }
    }

    /** Probes of any types, side by side in one row. */
    private void runJoined(List<Scan> probes) {
        StringJoiner sql = new StringJoiner("\nCROSS JOIN ", "SELECT * FROM ", "");
        for (int i = 0; i < probes.size(); i++) {
            sql.add("(" + probes.get(i).select(0) + ") belfry_probe" + i);
        }
        List<@Nullable Object> cells = new ArrayList<>();
        session.send(
                new Statement(
                        sql.toString(), 1, probes.get(0).purpose(), SharedStatement.monitors(aggregations(probes))),
                row -> cells.addAll(Sql.values(row, 0, row.columns().size())));
        int tag = 0;
        for (Scan probe : probes) {
            int end = tag + 1 + probe.cells().size();
            probe.deliver(Map.of(new Scan.Group(Tuple.EMPTY, List.of()), cells.subList(tag + 1, end)));
            tag = end;
        }
    }

    private static List<Aggregation> aggregations(List<Scan> scans) {
        return scans.stream().flatMap(scan -> scan.aggregations().stream()).toList();
    }
}
