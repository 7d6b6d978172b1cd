package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.SampleRows;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** {@code baseline}, {@code anomaly} and {@code trend}: the newest closed period, after any that were skipped. */
public final class PeriodicCheck {
    private static final int MAX_SKIPPED = 1000;
    private static final int MAX_PERIODS = 100_000;

    private final Criterion.Periodic criterion;
    private final EvaluationContext context;
    private final Monitor monitor;
    private final Periods periods;

    private PeriodicCheck(Criterion.Periodic criterion, EvaluationContext context) {
        this.criterion = criterion;
        this.context = context;
        this.monitor = context.monitor();
        this.periods = new Periods(criterion.per(), monitor.timezone());
    }

    public static Inquiry<List<Evaluation>> inquire(Criterion.Periodic criterion, EvaluationContext context) {
        return new PeriodicCheck(criterion, context).inquire();
    }

    private Inquiry<List<Evaluation>> inquire() {
        Instant until = newestEnd();
        Instant firstEnd = firstUnjudgedEnd(until);
        Duration reach = reach();
        long count = reach.dividedBy(criterion.per());
        // The spare period and hour cover a change of the clocks.
        Instant from =
                firstEnd.minus(criterion.per().multipliedBy(2)).minus(reach).minus(Duration.ofHours(1));
        return Inquiry.ask(new HistoryNeed.Measures(monitor, from, until, count, null))
                .then(history -> judge(history, firstEnd, until).then(evaluations -> {
                    if (isSettled(evaluations)) {
                        return Inquiry.done(evaluations);
                    }
                    // A file that comes late must clear its alert, so what alerts is read again each time.
                    Instant freshFrom = until.minusSeconds(1).minus(review());
                    return Inquiry.ask(new HistoryNeed.Measures(monitor, from, until, count, freshFrom))
                            .then(fresh -> judge(fresh, firstEnd, until));
                }))
                .then(evaluations -> withSamples(evaluations, until));
    }

    /** The end of the newest closed period on a day of the calendar. */
    private Instant newestEnd() {
        Instant end = periods.startOf(context.at().minus(context.which().lag()));
        LocalDate day = periods.dayOf(end.minusSeconds(1));
        LocalDate counted = periods.spanDays() ? day : Days.latest(monitor.calendar(), day);
        return counted.equals(day)
                ? end
                : periods.endOf(Days.start(counted.plusDays(1), periods.zone()).minusSeconds(1));
    }

    private Instant firstUnjudgedEnd(Instant until) {
        Instant succeeded = context.memory().succeededAt();
        if (succeeded == null) {
            return until;
        }
        Instant earliest = until.minus(criterion.per().multipliedBy(MAX_SKIPPED + 1));
        Instant next = periods.endOf(Collections.max(
                List.of(earliest, succeeded.minus(context.which().lag()))));
        return Collections.min(List.of(next, until));
    }

    private Duration reach() {
        Duration reach = Judge.reach(criterion, monitor.calendar() != null);
        if (reach.dividedBy(criterion.per()) > MAX_PERIODS) {
            throw new IllegalArgumentException(
                    "this criterion looks back %s, which is more than %s of %s; lengthen `per`"
                            .formatted(
                                    Durations.format(reach),
                                    Words.count(MAX_PERIODS, "period"),
                                    Durations.format(criterion.per())));
        }
        // A key is found for as long as it is watched, as far as the limit allows.
        Duration watched = Collections.min(
                List.of(context.which().forgetAfter(), criterion.per().multipliedBy(MAX_PERIODS)));
        return context.which().discoversKeys() ? Collections.max(List.of(reach, watched)) : reach;
    }

    private Duration review() {
        return criterion instanceof Criterion.Baseline baseline
                ? Collections.max(
                        List.of(Duration.ZERO, BaselineJudge.review(baseline).minus(criterion.per())))
                : Duration.ZERO;
    }

    private Inquiry<List<Evaluation>> judge(History history, Instant firstEnd, Instant until) {
        NumberedPeriods timeline = history.timeline();
        int first = timeline.indexOf(firstEnd) - 1;
        int last = timeline.indexOf(until) - 1;
        return WatchedKeys.of(context, history.keysWithRows(first, last)).map(watched -> {
            Collection<Key> keys = watched.keys();
            if (context.which().discoversKeys()) {
                int recent = timeline.indexOf(
                        timeline.start(first).minus(context.which().forgetAfter()));
                keys = watched.and(history.keysWithRows(Math.max(0, recent), last));
            }
            List<Evaluation> evaluations = new ArrayList<>();
            for (int period = first; period <= last; period++) {
                if (period == last || timeline.counts(period)) {
                    Instant at = period == last
                            ? context.at()
                            : timeline.end(period).plus(context.which().lag());
                    evaluations.addAll(new EvaluationContext(monitor, at, context.memory())
                            .judged(
                                    verdicts(history, keys, period, period < last),
                                    watched.unlisted(),
                                    watched.remembered()));
                }
            }
            return evaluations;
        });
    }

    private List<Verdict> verdicts(History history, Collection<Key> keys, int period, boolean skipped) {
        List<Verdict> verdicts = new ArrayList<>(keys.size());
        for (Key key : keys) {
            if (!(skipped && context.which().discoversKeys() && history.beginsAfter(key, period))) {
                verdicts.add(history.verdict(key, monitor, period));
            }
        }
        return verdicts.isEmpty() ? List.of(HistoryKeys.none(context)) : verdicts;
    }

    /** Whether rows that came late could not end an alert. */
    private static boolean isSettled(List<Evaluation> evaluations) {
        return newest(evaluations).verdicts().stream()
                .allMatch(verdict -> verdict.severity() == null && verdict.status() != Verdict.Status.ERROR);
    }

    private Inquiry<List<Evaluation>> withSamples(List<Evaluation> evaluations, Instant until) {
        Evaluation.Judged newest = newest(evaluations);
        Span span = new Span(periods.startOf(until.minusSeconds(1)), until);
        return SampleRows.attach(monitor, span, newest.verdicts()).map(shown -> {
            List<Evaluation> all = new ArrayList<>(evaluations.subList(0, evaluations.size() - 1));
            all.add(new Evaluation.Judged(monitor, newest.at(), shown, newest.unlisted(), newest.memory()));
            return all;
        });
    }

    private static Evaluation.Judged newest(List<Evaluation> evaluations) {
        return (Evaluation.Judged) evaluations.get(evaluations.size() - 1);
    }
}
