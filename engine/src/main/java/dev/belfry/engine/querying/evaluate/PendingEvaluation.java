package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.measure.EqualsCheck;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.verdict.BadRow;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One monitor's evaluation, while it waits for its readings. */
final class PendingEvaluation {
    /** How long a monitor counts as broken after it has found a row that it cannot judge. */
    private static final Duration BAD_ROW_SHOWN = Duration.ofHours(1);

    private final EvaluationContext context;
    private @Nullable Step<List<Evaluation>> step;
    private @Nullable BadRow skipped;
    private List<Evaluation> evaluations = List.of();

    PendingEvaluation(EvaluationContext context) {
        this.context = context;
        advance(() -> Checks.inquire(context), context.monitor());
    }

    boolean isDone() {
        return step == null;
    }

    Request<?, ?> request() {
        return Objects.requireNonNull(step).request();
    }

    /** Goes on, once its request has been answered. */
    void resume() {
        skipped = BadRow.newer(skipped, request().skipped());
        advance(Objects.requireNonNull(step).resume(), request().monitor());
    }

    List<Evaluation> evaluations() {
        return evaluations;
    }

    /** @param read the monitor whose rows were read last, which for {@code equals} may be the other side */
    private void advance(Supplier<Inquiry<List<Evaluation>>> next, Monitor read) {
        step = null;
        try {
            Inquiry<List<Evaluation>> inquiry = next.get();
            if (inquiry instanceof Inquiry.Asking<?, List<Evaluation>> asking) {
                step = Step.of(asking);
            } else {
                evaluations = reportingBadRow(((Inquiry.Done<List<Evaluation>>) inquiry).result());
            }
        } catch (RuntimeException e) {
            evaluations = List.of(failed(e, read));
        }
    }

    private Evaluation failed(RuntimeException failure, Monitor read) {
        Monitor monitor = context.monitor();
        String side = monitor.what().sidesOf(monitor).size() > 1 ? EqualsCheck.nameOf(read) + ": " : "";
        boolean ownSourceDown = SourceException.is(failure, SourceException.Kind.UNREACHABLE)
                && read.source().equals(monitor.source());
        String cause = side + Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return new Evaluation.Failed(monitor, context.at(), ownSourceDown, cause, waited(failure));
    }

    private static Evaluation.@Nullable Wait waited(RuntimeException failure) {
        if (SourceException.is(failure, SourceException.Kind.LOCKED)) {
            return Evaluation.Wait.LOCK;
        }
        return SourceException.is(failure, SourceException.Kind.TIMEOUT, SourceException.Kind.BUSY)
                ? Evaluation.Wait.ANSWER
                : null;
    }

    /** A bad row is an error beside the verdicts on the others. It is reported once, however often it is read. */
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
