package dev.belfry.engine.evaluate;

import dev.belfry.engine.plan.Statement;
import dev.belfry.engine.plan.read.SqlReadings;
import dev.belfry.engine.source.Sources;
import dev.belfry.engine.verdict.Evaluation;
import dev.belfry.engine.verdict.Memory;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Evaluations that scan nothing, since every table seems empty. */
public final class DryRun {
    private final Sources sources;
    private final JavaPredicates java;

    public record Preview(List<Statement> statements, List<Evaluation.Failed> failures) {}

    public DryRun(Sources sources, JavaPredicates java) {
        this.sources = sources;
        this.java = java;
    }

    /** Has each source accept the SQL of its monitors, and gives those that it does not. */
    public List<Evaluation.Failed> verify(List<Monitor> monitors, Instant at) {
        Statement.Runner runner = (source, statement, eachRow) -> scans(statement)
                ? source.query("SELECT * FROM (" + statement.sql() + "\n) unread WHERE 1 = 0", 0, eachRow)
                : Statement.Runner.REAL.run(source, statement, eachRow);
        Stream<Monitor> samples = monitors.stream()
                .filter(monitor -> !monitor.wording().show().isEmpty())
                .map(DryRun::readingShow);
        return failures(Stream.concat(monitors.stream(), samples).toList(), at, runner);
    }

    /**
     * What one evaluation of monitors of one source sends to it, besides {@code show}.
     *
     * @param connect whether to ask the source for types. Otherwise every {@code time} is taken to have a zone
     */
    public Preview preview(List<Monitor> monitors, Instant at, boolean connect) {
        Queue<Statement> statements = new ConcurrentLinkedQueue<>();
        List<Evaluation.Failed> failures = failures(monitors, at, (source, statement, eachRow) -> {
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
        Evaluator evaluator = new Evaluator(new SqlReadings(sources, Registry.readers(java), runner));
        Map<MonitorId, Evaluation.Failed> failures = new LinkedHashMap<>();
        for (Evaluation evaluation : evaluator.evaluate(monitors, at, id -> Memory.EMPTY)) {
            if (evaluation instanceof Evaluation.Failed failed) {
                failures.putIfAbsent(failed.monitor().id(), failed);
            }
        }
        return List.copyOf(failures.values());
    }

    private static boolean scans(Statement statement) {
        return statement.purpose() == Statement.Purpose.READ || statement.purpose() == Statement.Purpose.LOOK_BACK;
    }

    /** Only a breach reads {@code show}, so a stand-in mentions its expressions. */
    private static Monitor readingShow(Monitor monitor) {
        String mention = monitor.wording().show().stream()
                .map(shown -> "(" + shown.sql() + ") IS NULL")
                .collect(Collectors.joining(" OR "));
        return monitor.with(monitor.which(), new Criterion.SqlPredicate(mention, Duration.ofMinutes(1), false));
    }
}
