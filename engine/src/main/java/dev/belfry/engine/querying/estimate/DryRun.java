package dev.belfry.engine.querying.estimate;

import dev.belfry.engine.querying.criteria.Liveness;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Evaluations that scan nothing, since every table seems empty. */
public final class DryRun {
    private final Sources sources;
    private final JavaPredicates java;

    public record Preview(List<Statement> statements, List<Evaluation.Failed> failures) {}

    public DryRun(Sources sources, JavaPredicates java) {
        this.sources = sources;
        this.java = java;
    }

    /**
     * What one evaluation of monitors of one source sends to it, besides {@code show}.
     *
     * @param connect whether to ask the source for types. Otherwise every {@code time} is taken to have a zone
     */
    public Preview preview(List<Monitor> monitors, Instant at, boolean connect) {
        Queue<Statement> statements = new ConcurrentLinkedQueue<>();
        Map<Boolean, List<Monitor>> byKind = monitors.stream()
                .collect(Collectors.partitioningBy(monitor -> monitor.what().readsCatalog()));
        byKind.getOrDefault(true, List.of())
                .forEach(monitor -> statements.add(new Statement(
                        "-- a listing of the catalog for "
                                + monitor.which().from().sql().replaceAll("\\s", " "),
                        0,
                        Statement.Purpose.SHOW,
                        List.of(monitor))));
        List<Evaluation.Failed> failures =
                failures(byKind.getOrDefault(false, List.of()), at, (source, statement, eachRow) -> {
                    if (source.equals(sources.scratch())) {
                        return List.of();
                    }
                    if (statement.purpose() != Statement.Purpose.DESCRIBE) {
                        statements.add(statement);
                        return List.of();
                    }
                    return connect ? Statement.Runner.REAL.run(source, statement, eachRow) : List.of();
                });
        Comparator<Statement> order = Comparator.comparing(Statement::purpose).thenComparing(Statement::sql);
        return new Preview(statements.stream().sorted(order).toList(), failures);
    }

    private List<Evaluation.Failed> failures(List<Monitor> monitors, Instant at, Statement.Runner runner) {
        Evaluator evaluator = new Evaluator(new Readings(sources, Readers.of(java), runner), Liveness::moving);
        Map<MonitorId, Evaluation.Failed> failures = new LinkedHashMap<>();
        for (Evaluation evaluation : evaluator.evaluate(monitors, at, id -> Memory.EMPTY)) {
            if (evaluation instanceof Evaluation.Failed failed) {
                failures.putIfAbsent(failed.monitor().id(), failed);
            }
        }
        return List.copyOf(failures.values());
    }
}
