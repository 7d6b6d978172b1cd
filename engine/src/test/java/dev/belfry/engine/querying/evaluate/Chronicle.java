package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.slo.SloReport;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.engine.querying.plan.policy.ReadAhead;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Calendar;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One history monitor on a real database, evaluated as the daemon, {@code eval} or a backtest does. */
final class Chronicle implements AutoCloseable {
    final List<String> scans = new CopyOnWriteArrayList<>();
    Memory memory = Memory.EMPTY;

    private final Trial trial;
    private Evaluator evaluator;
    private Monitor monitor;

    Chronicle(Warehouse.Kind kind, String setUp, String monitor) {
        this.trial = new Trial(kind, setUp);
        this.monitor = trial.monitors(monitor).rules.monitors().get(0);
        this.evaluator = evaluator(Readers.of(trial.warehouse.java));
    }

    /** Another rule on the same rows, with nothing remembered. */
    Chronicle rule(String rule) {
        monitor = trial.monitors(rule).rules.monitors().get(0);
        return afresh();
    }

    Chronicle afresh() {
        return restart(Readers.of(trial.warehouse.java));
    }

    Chronicle replaying(String until) {
        return restart(Readers.replaying(trial.warehouse.java, new ReadAhead(time(until), 1)));
    }

    Chronicle onWeekdays() {
        Calendar weekdays = new Calendar("weekdays", EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY), Set.of());
        monitor = new Monitor(
                monitor.id(),
                monitor.origin(),
                monitor.which(),
                monitor.what(),
                monitor.who(),
                monitor.schedule(),
                monitor.timezone(),
                weekdays,
                monitor.severity(),
                monitor.noData(),
                monitor.lifecycle(),
                monitor.wording());
        return this;
    }

    void execute(String sql) {
        trial.warehouse.execute(sql);
    }

    List<Evaluation> evaluate(Instant at) {
        List<Evaluation> evaluations = evaluator.evaluate(List.of(monitor), at, id -> memory);
        if (evaluations.get(evaluations.size() - 1) instanceof Evaluation.Judged judged) {
            memory = judged.memory();
        }
        return evaluations;
    }

    /** Each verdict as "feed=a BREACH 99 FLAG", with a "!" where no data alerts; or the cause of a failure. */
    List<String> at(String time) {
        return evaluate(time(time)).stream()
                .flatMap(evaluation -> evaluation instanceof Evaluation.Judged judged
                        ? judged.verdicts().stream().map(Chronicle::line).sorted()
                        : Stream.of(((Evaluation.Failed) evaluation).cause()))
                .toList();
    }

    List<Verdict> verdicts(Instant at) {
        List<Evaluation> evaluations = evaluate(at);
        if (evaluations.get(evaluations.size() - 1) instanceof Evaluation.Judged judged) {
            return judged.verdicts();
        }
        throw new AssertionError(evaluations);
    }

    Evidence evidence(String time) {
        return verdicts(time(time)).get(0).evidence().get();
    }

    SloReport report(LocalDate first, LocalDate last, Instant at) {
        return evaluator.answer(SloReport.inquire(monitor, first, last, at), at);
    }

    /** From "2024-03-01 08:00", in UTC. */
    static Instant time(String time) {
        return Instant.parse(time.replace(' ', 'T') + ":00Z");
    }

    @Override
    public void close() {
        trial.close();
    }

    private Chronicle restart(Readers readers) {
        evaluator = evaluator(readers);
        memory = Memory.EMPTY;
        scans.clear();
        return this;
    }

    private Evaluator evaluator(Readers readers) {
        return new Evaluator(new Readings(trial.warehouse.sources, readers, (source, statement, eachRow) -> {
            if (statement.purpose() != Statement.Purpose.DESCRIBE) {
                scans.add(statement.sql());
            }
            return Statement.Runner.REAL.run(source, statement, eachRow);
        }));
    }

    private static String line(Verdict verdict) {
        boolean alertsOnNothing = verdict.status() == Verdict.Status.NO_DATA && verdict.severity() != null;
        return Stream.of(
                        verdict.key(),
                        verdict.status() + (alertsOnNothing ? "!" : ""),
                        ResultRow.spell(verdict.value()),
                        verdict.evidence().get().grade())
                .map(part -> Objects.toString(part, ""))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
