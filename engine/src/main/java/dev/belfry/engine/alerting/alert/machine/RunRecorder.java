package dev.belfry.engine.alerting.alert.machine;

import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.engine.alerting.alert.step.BrokenMonitors;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps each monitor's {@link Run} and {@link StoredMemory} up to date. */
record RunRecorder(StepContext context) {
    /** A stored instant further ahead than this came from a wrong clock, and must not blind the monitor. */
    private static final Duration MOST_CLOCK_SKEW = Duration.ofMinutes(5);

    /** Loads and migrations lock tables as a matter of course. */
    private static final Duration USUAL_LOCK = Duration.ofMinutes(15);

    /** What an evaluation says of its monitor's health. */
    enum Change {
        /** It works, as it did before. */
        NONE,
        /** It fails by its own fault, in whole or for some key, or has just stopped doing so. */
        OWN,
        SOURCE_DOWN,
        /** It has found its source down twice in a row. */
        SOURCE_STILL_DOWN,
        SOURCE_BACK
    }

    /** Whether this instant, or a later one, has been recorded already. */
    boolean isRepeat(Evaluation evaluation) {
        Run run = context.run(evaluation.monitor().id());
        if (run == null) {
            return false;
        }
        Instant recorded = evaluation instanceof Evaluation.Failed ? run.at() : run.succeededAt();
        return recorded != null
                && !evaluation.at().isAfter(recorded)
                && !recorded.isAfter(context.now().plus(MOST_CLOCK_SKEW));
    }

    boolean anyFoundDown(String source) {
        return context.monitorIndex().on(source).stream()
                .map(monitor -> context.run(monitor.id()))
                .anyMatch(run -> run != null && isDown(run.failure()));
    }

    Change record(Evaluation evaluation) {
        Monitor monitor = evaluation.monitor();
        Run before = context.run(monitor.id());
        Run.Failure failedBefore = before == null ? null : before.failure();
        Run run = evaluation instanceof Evaluation.Judged judged
                ? judged(judged, failedBefore)
                : failed((Evaluation.Failed) evaluation, before, failedBefore);
        context.alertState().runs().put(monitor.id(), run);
        Run.Failure failure = run.failure();
        List<TimelineEntry> timeline = context.effects().timeline();
        if (failure != null && (failedBefore == null || failedBefore.sourceDown() != failure.sourceDown())) {
            timeline.add(TimelineEntry.of(run.at(), monitor.id(), TimelineEntry.Kind.FAILED, failure.cause()));
        } else if (failure == null && failedBefore != null) {
            timeline.add(TimelineEntry.of(run.at(), monitor.id(), TimelineEntry.Kind.RECOVERED, "evaluated again"));
        }
        return change(failedBefore, failure);
    }

    private static Change change(Run.@Nullable Failure before, Run.@Nullable Failure now) {
        if (isDown(now)) {
            return isDown(before) ? Change.SOURCE_STILL_DOWN : Change.SOURCE_DOWN;
        } else if (isDown(before)) {
            return Change.SOURCE_BACK;
        }
        return before == null && now == null ? Change.NONE : Change.OWN;
    }

    private static boolean isDown(Run.@Nullable Failure failure) {
        return failure != null && failure.sourceDown();
    }

    private Run judged(Evaluation.Judged judged, Run.@Nullable Failure before) {
        Monitor monitor = judged.monitor();
        StoredMemory storedMemory = context.memory(monitor.id());
        context.alertState().memories().put(monitor.id(), StoredMemory.of(monitor, judged.memory(), storedMemory));
        Run.Failure failure = null;
        for (Verdict verdict : judged.verdicts()) {
            if (verdict.status() == Verdict.Status.ERROR) {
                String key = verdict.key().isEmpty() ? "" : "[" + verdict.key() + "] ";
                Evidence evidence = verdict.evidence().get();
                failure = new Run.Failure(
                        ownCount(before) + 1, false, key + evidence.message(), false, null, evidence.newest());
                break;
            }
        }
        Instant succeededAt = Objects.requireNonNullElse(judged.memory().succeededAt(), judged.at());
        return new Run(
                monitor.origin().file(),
                judged.at(),
                succeededAt,
                judged.verdicts().size(),
                failure);
    }

    private static Run failed(Evaluation.Failed failed, @Nullable Run before, Run.@Nullable Failure failedBefore) {
        return new Run(
                failed.monitor().origin().file(),
                failed.at(),
                before == null ? null : before.succeededAt(),
                before == null ? 0 : before.keys(),
                next(failedBefore, failed));
    }

    private static Run.Failure next(Run.@Nullable Failure before, Evaluation.Failed failed) {
        Instant lockedSince = failed.waited() != Evaluation.Wait.LOCK
                ? null
                : before == null || before.lockedSince() == null ? failed.at() : before.lockedSince();
        int count = ownCount(before) + (failed.sourceDown() || lockedSince != null ? 0 : 1);
        if (lockedSince != null && !failed.at().isBefore(lockedSince.plus(USUAL_LOCK))) {
            count = Math.max(count + 1, BrokenMonitors.FAILURES_BEFORE_ALERT);
        }
        return new Run.Failure(
                count,
                failed.sourceDown(),
                failed.cause(),
                failed.waited() == Evaluation.Wait.ANSWER,
                lockedSince,
                null);
    }

    private static int ownCount(Run.@Nullable Failure failure) {
        return failure == null ? 0 : failure.ownCount();
    }
}
