package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Liveness;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.learned.Snapshots;
import dev.belfry.engine.querying.plan.policy.BrokenPromise;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.watch.Watcher;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Judges monitors at an instant. Make one and keep it, since it caches what it reads. Thread-safe. */
public final class Evaluator {

    private final Readings readings;
    private final Function<Instant, Liveness> liveness;
    private final @Nullable UnchangedTables unchanged;

    public Evaluator(Sources sources, JavaPredicates java) {
        this(new Readings(sources, Readers.of(java), Statement.Runner.REAL));
    }

    /** It sees nothing after the instant of an evaluation. */
    public Evaluator(Readings readings) {
        this(readings, Liveness::asOf);
    }

    /** @param liveness at the instant of an evaluation */
    public Evaluator(Readings readings, Function<Instant, Liveness> liveness) {
        this(readings, liveness, null);
    }

    private Evaluator(Readings readings, Function<Instant, Liveness> liveness, @Nullable UnchangedTables unchanged) {
        this.unchanged = unchanged;
        this.readings = readings;
        this.liveness = liveness;
    }

    /** For the daemon, whose tables are being written, and which waits for no lock. */
    public static Evaluator watching(
            Sources sources,
            JavaPredicates java,
            SeriesStore series,
            Watcher watcher,
            UnchangedTables unchanged,
            InstantSource clock) {
        Readers readers =
                Readers.of(java).with(Snapshots.keptIn(series)).with(watcher).with(unchanged.tokens());
        return new Evaluator(
                new Readings(sources, readers, Statement.Runner.UNLESS_LOCKED),
                at -> Liveness.moving(clock.instant().truncatedTo(ChronoUnit.SECONDS)),
                unchanged);
    }

    /**
     * In the order of the monitors. One that catches up on skipped periods has several, in time order. A monitor that
     * fails gets an {@link Evaluation.Failed}; nothing is thrown.
     */
    public List<Evaluation> evaluate(List<Monitor> due, Instant at, Function<MonitorId, Memory> memory) {
        return evaluate(due, at, memory, UnaryOperator.identity());
    }

    /** @param around wraps whatever sends the statements, for example to time them */
    public List<Evaluation> evaluate(
            List<Monitor> due, Instant at, Function<MonitorId, Memory> memory, UnaryOperator<Statement.Runner> around) {
        Function<List<Monitor>, List<Evaluation>> judge = some -> judge(some, at, memory, around);
        return unchanged == null ? judge.apply(due) : unchanged.evaluate(due, at, judge);
    }

    private List<Evaluation> judge(
            List<Monitor> due, Instant at, Function<MonitorId, Memory> memory, UnaryOperator<Statement.Runner> around) {
        Liveness tables = liveness.apply(at);
        List<PendingEvaluation> all = due.stream()
                .map(monitor ->
                        new PendingEvaluation(new EvaluationContext(monitor, at, memory.apply(monitor.id()), tables)))
                .toList();
        Readings.Rounds rounds = readings.at(
                at,
                runner -> tables.seesBeyond(at)
                        ? around.apply(runner)
                        : around.apply(runner).asOf(at));
        List<PendingEvaluation> waiting = new ArrayList<>(all);
        waiting.removeIf(PendingEvaluation::isDone);
        while (!waiting.isEmpty()) {
            rounds.answer(Lists.mapped(waiting, PendingEvaluation::request));
            waiting.forEach(PendingEvaluation::resume);
            waiting.removeIf(PendingEvaluation::isDone);
        }
        List<Evaluation> evaluations = new ArrayList<>(all.size());
        all.forEach(done -> evaluations.addAll(done.evaluations()));
        return evaluations;
    }

    /** Drives one inquiry to its result. Throws if a reading fails. */
    public <T> T answer(Inquiry<T> inquiry, Instant at) {
        Readings.Rounds rounds = readings.at(at, UnaryOperator.identity());
        Inquiry<T> rest = inquiry;
        while (rest instanceof Inquiry.Asking<?, T> asking) {
            Step<T> step = Step.of(asking);
            rounds.answer(List.of(step.request()));
            rest = step.resume().get();
        }
        return ((Inquiry.Done<T>) rest).result();
    }

    /** What a full read has found to break {@code append_only}, for as long as that table is read in full. */
    public List<BrokenPromise> brokenPromises(Instant now) {
        return readings.brokenPromises(now);
    }
}
