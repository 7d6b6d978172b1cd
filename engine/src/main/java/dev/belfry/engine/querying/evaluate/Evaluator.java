package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.EqualsCheck;
import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Liveness;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.learned.Snapshots;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.SqlReadings;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.querying.watch.Watcher;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges monitors at an instant. Make one and keep it, since its readings learn. Safe to call from many threads. */
public final class Evaluator {
    /** How long a monitor counts as broken after it has found a row that it cannot judge. */
    private static final Duration BAD_ROW_SHOWN = Duration.ofHours(1);

    private final Readings readings;
    private final Function<Instant, Liveness> liveness;
    private final @Nullable UnchangedTables unchanged;

    public Evaluator(Sources sources, JavaPredicates java) {
        this(new SqlReadings(sources, Registry.readers(java), Statement.Runner.REAL));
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
        Readers readers = Registry.readers(java)
                .with(Snapshots.keptIn(series))
                .with(watcher)
                .with(unchanged.tokens());
        return new Evaluator(
                new SqlReadings(sources, readers, Statement.Runner.UNLESS_LOCKED),
                at -> Liveness.moving(clock.instant().truncatedTo(ChronoUnit.SECONDS)),
                unchanged);
    }

    /**
     * In the order of the monitors. One that catches up on skipped periods has several, in time order. One monitor's
     * fault is its own {@link Evaluation.Failed}, never an exception.
     */
    public List<Evaluation> evaluate(List<Monitor> due, Instant at, Function<MonitorId, Memory> memory) {
        return evaluate(due, at, memory, UnaryOperator.identity());
    }

    /** @param around wraps whatever sends the statements, as to time them */
    public List<Evaluation> evaluate(
            List<Monitor> due, Instant at, Function<MonitorId, Memory> memory, UnaryOperator<Statement.Runner> around) {
        Function<List<Monitor>, List<Evaluation>> judge = some -> judge(some, at, memory, around);
        return unchanged == null ? judge.apply(due) : unchanged.evaluate(due, at, judge);
    }

    private List<Evaluation> judge(
            List<Monitor> due, Instant at, Function<MonitorId, Memory> memory, UnaryOperator<Statement.Runner> around) {
        Liveness tables = liveness.apply(at);
        List<Progress> all = due.stream()
                .map(monitor -> new Progress(new EvaluationContext(monitor, at, memory.apply(monitor.id()), tables)))
                .toList();
        all.forEach(progress -> progress.advance(() -> Registry.inquire(progress.context)));
        Readings.Visit visit = readings.at(at, around);
        for (List<Progress> waiting = waiting(all); !waiting.isEmpty(); waiting = waiting(waiting)) {
            List<Step<List<Evaluation>>> steps = waiting.stream()
                    .map(progress -> Objects.requireNonNull(progress.step))
                    .toList();
            visit.answer(steps.stream().<Request<?, ?>>map(Step::request).toList());
            for (int i = 0; i < steps.size(); i++) {
                Progress progress = waiting.get(i);
                progress.skipped =
                        BadRow.newer(progress.skipped, steps.get(i).request().skipped());
                progress.advance(steps.get(i).resume());
            }
        }
        return all.stream().flatMap(progress -> progress.evaluations.stream()).toList();
    }

    /** Drives one inquiry to its result. Throws if a reading fails. */
    public <T> T answer(Inquiry<T> inquiry, Instant at) {
        Readings.Visit visit = readings.at(at);
        Inquiry<T> rest = inquiry;
        while (rest instanceof Inquiry.Asking<?, T> asking) {
            Step<T> step = Step.of(asking);
            visit.answer(List.of(step.request()));
            rest = step.resume().get();
        }
        return ((Inquiry.Done<T>) rest).result();
    }

    /** What a full read has found to break {@code append_only}, for as long as that table is read in full. */
    public List<Readings.BrokenPromise> brokenPromises(Instant now) {
        return readings.brokenPromises(now);
    }

    private static List<Progress> waiting(List<Progress> all) {
        return all.stream().filter(progress -> progress.step != null).toList();
    }

    private record Step<T>(Request<?, ?> request, Supplier<Inquiry<T>> resume) {
        static <R, T> Step<T> of(Inquiry.Asking<R, T> asking) {
            Request<Need<R>, R> request = new Request<>(asking.need());
            return new Step<>(request, () -> asking.resume().apply(request.reading()));
        }
    }

    /** How far one monitor's inquiry has come. */
    private static final class Progress {
        private final EvaluationContext context;
        private @Nullable BadRow skipped;
        private @Nullable Step<List<Evaluation>> step;
        private List<Evaluation> evaluations = List.of();

        Progress(EvaluationContext context) {
            this.context = context;
        }

        void advance(Supplier<Inquiry<List<Evaluation>>> next) {
            Monitor read = step == null ? context.monitor() : step.request().monitor();
            step = null;
            try {
                Inquiry<List<Evaluation>> inquiry = next.get();
                if (inquiry instanceof Inquiry.Asking<?, List<Evaluation>> asking) {
                    step = Step.of(asking);
                } else {
                    evaluations = reportingBadRow(((Inquiry.Done<List<Evaluation>>) inquiry).result());
                }
            } catch (RuntimeException e) {
                Monitor monitor = context.monitor();
                String side = monitor.what().sidesOf(monitor).size() > 1 ? EqualsCheck.nameOf(read) + ": " : "";
                // Another source that is down says nothing about this monitor's own.
                evaluations = List.of(new Evaluation.Failed(
                        monitor,
                        context.at(),
                        SourceException.is(e, SourceException.Kind.UNREACHABLE)
                                && read.source().equals(monitor.source()),
                        side + Objects.requireNonNullElse(e.getMessage(), e.toString()),
                        waited(e)));
            }
        }

        private static Evaluation.@Nullable Wait waited(RuntimeException failure) {
            if (SourceException.is(failure, SourceException.Kind.LOCKED)) {
                return Evaluation.Wait.LOCK;
            }
            return SourceException.is(failure, SourceException.Kind.TIMEOUT, SourceException.Kind.BUSY)
                    ? Evaluation.Wait.ANSWER
                    : null;
        }

        /** A bad row is an error beside the verdicts on the others. It is news once, however often it is read. */
        private List<Evaluation> reportingBadRow(List<Evaluation> all) {
            BadRow.Report before = context.memory().badRow();
            BadRow newest = BadRow.newer(before == null ? null : before.row(), skipped);
            if (newest == null || !(all.get(all.size() - 1) instanceof Evaluation.Judged last)) {
                return all;
            }
            BadRow.Report report =
                    before != null && newest.equals(before.row()) ? before : new BadRow.Report(newest, context.at());
            List<Verdict> verdicts = new ArrayList<>(last.verdicts());
            if (context.at().isBefore(report.found().plus(BAD_ROW_SHOWN))) {
                String message = "the row of "
                        + Words.time(newest.time(), context.monitor().timezone()) + " is left out: " + newest.cause();
                verdicts.add(new Verdict(
                        Key.EMPTY,
                        Verdict.Status.ERROR,
                        null,
                        null,
                        () -> new Evidence(message, "", "", Evidence.Band.NONE, null, newest.time(), List.of())));
            }
            Evaluation reported = new Evaluation.Judged(
                    last.monitor(),
                    last.at(),
                    verdicts,
                    last.unlisted(),
                    last.memory().with(last.memory().late(), report));
            return Stream.concat(all.stream().limit(all.size() - 1L), Stream.of(reported))
                    .toList();
        }
    }
}
