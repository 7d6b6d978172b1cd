package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.read.SqlReadings;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges monitors at an instant. Make one and keep it, since its readings learn. Safe to call from many threads. */
public final class Evaluator {
    private final Readings readings;

    public Evaluator(Sources sources, JavaPredicates java) {
        this(new SqlReadings(sources, Registry.readers(java), Statement.Runner.REAL));
    }

    public Evaluator(Readings readings) {
        this.readings = readings;
    }

    /**
     * In the order of the monitors. One that catches up on skipped periods has several, in time order. One monitor's
     * fault is its own {@link Evaluation.Failed}, never an exception.
     */
    public List<Evaluation> evaluate(List<Monitor> due, Instant at, Function<MonitorId, Memory> memory) {
        List<Progress> all =
                due.stream().map(monitor -> new Progress(monitor, at)).toList();
        all.forEach(progress -> progress.advance(() ->
                Registry.inquire(new EvaluationContext(progress.monitor, at, memory.apply(progress.monitor.id())))));
        Readings.Visit visit = readings.at(at);
        for (List<Progress> waiting = waiting(all); !waiting.isEmpty(); waiting = waiting(waiting)) {
            List<Step<List<Evaluation>>> steps = waiting.stream()
                    .map(progress -> Objects.requireNonNull(progress.step))
                    .toList();
            visit.answer(steps.stream().<Request<?, ?>>map(Step::request).toList());
            for (int i = 0; i < steps.size(); i++) {
                waiting.get(i).advance(steps.get(i).resume());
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
    public List<Readings.BrokenPromise> brokenPromises() {
        return readings.brokenPromises();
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
        private final Monitor monitor;
        private final Instant at;
        private @Nullable Step<List<Evaluation>> step;
        private List<Evaluation> evaluations = List.of();

        Progress(Monitor monitor, Instant at) {
            this.monitor = monitor;
            this.at = at;
        }

        void advance(Supplier<Inquiry<List<Evaluation>>> next) {
            step = null;
            try {
                Inquiry<List<Evaluation>> inquiry = next.get();
                if (inquiry instanceof Inquiry.Asking<?, List<Evaluation>> asking) {
                    step = Step.of(asking);
                } else {
                    evaluations = ((Inquiry.Done<List<Evaluation>>) inquiry).result();
                }
            } catch (RuntimeException e) {
                boolean sourceDown =
                        e instanceof SourceException source && source.kind() == SourceException.Kind.UNREACHABLE;
                evaluations = List.of(new Evaluation.Failed(
                        monitor, at, sourceDown, Objects.requireNonNullElse(e.getMessage(), e.toString())));
            }
        }
    }
}
