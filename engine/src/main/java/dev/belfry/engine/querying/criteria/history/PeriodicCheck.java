package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.LateLook;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.SampleRows;
import dev.belfry.engine.querying.criteria.SilentKeys;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.LateRows;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Periodic;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code baseline}, {@code anomaly} and {@code trend}: the newest closed period, after any that were skipped. */
public final class PeriodicCheck {
    private static final int MAX_SKIPPED = 1000;
    private static final int MAX_PERIODS = 100_000;

    /** A row further than this, or than the criterion looks, before the periods that are read is a stray. */
    private static final Duration SHORTEST_LOOK_FOR_OLDER = Duration.ofDays(35);

    private final Periodic criterion;
    private final EvaluationContext context;
    private final Monitor monitor;
    private final Periods periods;

    private PeriodicCheck(Periodic criterion, EvaluationContext context) {
        this.criterion = criterion;
        this.context = context;
        this.monitor = context.monitor();
        this.periods = new Periods(criterion.per(), monitor.timezone());
    }

    public static Inquiry<List<Evaluation>> inquire(Periodic criterion, EvaluationContext context) {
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
        Instant lateFrom = oldestLookedAt(lateLook(until));
        // The same for every run, so that the hourly look finds its periods already held.
        Instant first = LateLook.isOn(context) ? from.minus(criterion.per()).minus(regraded()) : from;
        Function<@Nullable Instant, Inquiry<List<Evaluation>>> judged =
                freshFrom -> read(new HistoryNeed.Measures(monitor, first, until, count, freshFrom), reach)
                        .then(history -> judge(history, firstEnd, until, lateFrom));
        return judged.apply(lateFrom)
                .then(evaluations -> {
                    if (isSettled(evaluations)) {
                        return Inquiry.done(evaluations);
                    }
                    // A file that comes late must clear its alert, so what alerts is read again each time.
                    return judged.apply(Stream.concat(
                                    Stream.of(until.minus(review())),
                                    lateLook(until).open().values().stream().map(LateRows.LateBreach::time))
                            .min(Comparator.naturalOrder())
                            .orElseThrow()
                            .minusSeconds(1));
                })
                .then(evaluations -> withSamples(evaluations, until));
    }

    /** Judging changes a look, and an evaluation may judge twice, so each use gets a new one. */
    private LateLook lateLook(Instant until) {
        LateLook look = new LateLook(context, criterion.per());
        look.include(until.plus(context.which().lag()));
        return look;
    }

    /** How far back periods can be judged again: a day for alerts, and for charts 60 periods, but at most a week. */
    private Duration regraded() {
        Duration charted = Collections.min(List.of(criterion.per().multipliedBy(60), Duration.ofDays(7)));
        return Collections.max(List.of(Duration.ofHours(26), charted));
    }

    /** An instant in the oldest period that may have got late rows since it was last read; null if there is none. */
    private @Nullable Instant oldestLookedAt(LateLook look) {
        Duration lag = context.which().lag();
        return look.runs(true, Duration.ZERO).stream()
                .flatMap(runs -> {
                    Instant end = periods.endOf(
                            Objects.requireNonNull(runs.start()).minus(lag).minusMillis(1));
                    return runs.contains(end.plus(lag)) ? Stream.of(end.minusSeconds(1)) : Stream.empty();
                })
                .findFirst()
                .orElse(null);
    }

    private Inquiry<History> read(HistoryNeed.Measures need, Duration reach) {
        if (context.which().time() == null) {
            return SnapshotNeed.inquire(need);
        }
        return Inquiry.ask(need).then(history -> {
            Instant start = history.timeline().start(0);
            Span before = new Span(start.minus(Collections.max(List.of(reach, SHORTEST_LOOK_FOR_OLDER))), start);
            return history.needsOlderKeys()
                    ? Inquiry.ask(new Need.LastSeen(monitor, before))
                            .map(older -> history.withOlderKeys(older.keySet()))
                    : Inquiry.done(history);
        });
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
        return criterion instanceof Baseline baseline
                ? Collections.max(
                        List.of(Duration.ZERO, BaselineJudge.review(baseline).minus(criterion.per())))
                : Duration.ZERO;
    }

    private Inquiry<List<Evaluation>> judge(
            History history, Instant firstEnd, Instant until, @Nullable Instant lateFrom) {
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
            LateLook look = lateLook(until);
            List<Evaluation> evaluations = new ArrayList<>();
            for (int period = first; period <= last; period++) {
                if (period == last || timeline.counts(period)) {
                    List<Verdict> verdicts = verdicts(history, keys, period, period < last);
                    look.breaching(
                            Verdict.breachingKeys(verdicts), runOf(timeline, period - 1), runOf(timeline, period));
                    if (period == last && lateFrom != null) {
                        lookAgain(look, history, keys, timeline.indexOf(lateFrom), first);
                    }
                    EvaluationContext then = period == last ? look.done() : context.at(runOf(timeline, period));
                    evaluations.addAll(then.judged(
                            period == last ? withLate(verdicts, look, history, last) : verdicts,
                            watched.unlisted(),
                            watched.remembered()));
                }
            }
            return evaluations;
        });
    }

    /** When a period can first be judged. */
    private Instant runOf(NumberedPeriods timeline, int period) {
        return timeline.start(period + 1).plus(context.which().lag());
    }

    /** Late rows cannot empty a period, so only those that have rows are judged again. */
    private void lookAgain(LateLook look, History history, Collection<Key> keys, int from, int to) {
        NumberedPeriods timeline = history.timeline();
        for (int period = to - 1; period >= Math.max(0, from); period--) {
            Set<Key> present = timeline.counts(period) ? history.findKeys(period, period) : Set.of();
            for (Key key : keys) {
                if (present.contains(key)
                        && history.earlierVerdict(key, monitor, period).status() == Verdict.Status.BREACH
                        && look.note(
                                key,
                                new LateRows.Episode(
                                        runOf(timeline, period - 1),
                                        periods.endOf(timeline.end(period))
                                                .plus(context.which().lag())))) {
                    look.open(key, timeline.end(period), BigDecimal.ZERO);
                }
            }
        }
    }

    /** A period that late rows have put in breach stands in for the newest, until it is mended or has had its time. */
    private List<Verdict> withLate(List<Verdict> verdicts, LateLook look, History history, int newest) {
        return look.open().isEmpty()
                ? verdicts
                : verdicts.stream()
                        .map(verdict -> {
                            LateRows.LateBreach late = look.open().get(verdict.key());
                            int period = late == null ? -1 : history.timeline().indexOf(late.time()) - 1;
                            if (late == null || period < 0 || verdict.status() == Verdict.Status.BREACH) {
                                return verdict;
                            }
                            Verdict earlier = history.earlierVerdict(verdict.key(), monitor, period);
                            return earlier.status() == Verdict.Status.BREACH
                                    ? history.about(newest, monitor, earlier.adding(() -> LateLook.remark(late)))
                                    : verdict;
                        })
                        .toList();
    }

    private List<Verdict> verdicts(History history, Collection<Key> keys, int period, boolean skipped) {
        List<Verdict> verdicts = new ArrayList<>(keys.size());
        for (Key key : keys) {
            if (!(skipped && context.which().discoversKeys() && history.beginsAfter(key, period))) {
                verdicts.add(history.verdict(key, monitor, period));
            }
        }
        // A key that loads once a month is silent for longer than `forget_after`, and is still waited for.
        if (context.which().discoversKeys() && criterion instanceof Anomaly) {
            history.missingMonthlyLoad(monitor, period).stream()
                    .filter(key -> !keys.contains(key))
                    .forEach(key -> verdicts.add(history.verdict(key, monitor, period)));
        }
        return verdicts.isEmpty() ? List.of(SilentKeys.none(context)) : verdicts;
    }

    /** Whether rows that came late could not end an alert. */
    private static boolean isSettled(List<Evaluation> evaluations) {
        return newest(evaluations).verdicts().stream()
                .allMatch(verdict -> verdict.severity() == null && verdict.status() != Verdict.Status.ERROR);
    }

    private Inquiry<List<Evaluation>> withSamples(List<Evaluation> evaluations, Instant until) {
        Evaluation.Judged newest = newest(evaluations);
        Span span = context.which().time() == null ? Span.ALL : new Span(periods.startOf(until.minusSeconds(1)), until);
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
