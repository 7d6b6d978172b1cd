package dev.belfry.engine.querying.criteria.slo;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.SilentKeys;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.history.Streaks;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** {@code slo}: a breach once more of today's minutes were stale than the whole day may have. */
public final class SloCheck {
    private static final int MAX_UNFINISHED_DAYS = 7;

    private final Slo slo;
    private final EvaluationContext context;
    private final Monitor monitor;
    private final Instant through;
    private final LocalDate today;
    private final Instant midnight;

    private SloCheck(Slo slo, EvaluationContext context) {
        this.slo = slo;
        this.context = context;
        this.monitor = context.monitor();
        this.through = context.at().minus(context.which().lag());
        this.today = Days.latest(monitor.calendar(), LocalDate.ofInstant(through, monitor.timezone()));
        this.midnight = Days.start(today, monitor.timezone());
    }

    public static Inquiry<List<Evaluation>> inquire(Slo slo, EvaluationContext context) {
        SloCheck present = new SloCheck(slo, context);
        Inquiry<List<Evaluation>> all = Inquiry.done(List.of());
        for (Instant end : present.endsOfUnfinishedDays()) {
            all = followedBy(all, new SloCheck(slo, context.at(end)), true);
        }
        return followedBy(all, present, false);
    }

    private static Inquiry<List<Evaluation>> followedBy(Inquiry<List<Evaluation>> first, SloCheck next, boolean past) {
        return first.then(earlier -> next.inquire(past)
                .map(later -> Stream.concat(earlier.stream(), later.stream()).toList()));
    }

    /** When the last minute could first be judged, of each earlier day that the last run did not see to its end. */
    private List<Instant> endsOfUnfinishedDays() {
        Instant succeeded = context.memory().succeededAt();
        if (succeeded == null || !succeeded.isBefore(context.at())) {
            return List.of();
        }
        Duration lag = context.which().lag();
        Instant judged = succeeded.minus(lag);
        LocalDate first = Collections.max(
                List.of(LocalDate.ofInstant(judged, monitor.timezone()), today.minusDays(MAX_UNFINISHED_DAYS)));
        return Stream.iterate(first, day -> day.isBefore(today), day -> day.plusDays(1))
                .filter(day -> Days.counts(monitor.calendar(), day))
                .map(day -> Days.start(day.plusDays(1), monitor.timezone()))
                .filter(end -> !SloRecord.isOver(end, judged))
                .map(end -> end.minusSeconds(1).plus(lag))
                .toList();
    }

    /** @param past whether the day is an earlier one, after which further keys may have begun */
    private Inquiry<List<Evaluation>> inquire(boolean past) {
        Instant from = midnight.minus(slo.freshness());
        // A row that is updated in place is always about as new as the moment of reading.
        Instant newest = !past && context.liveness().visibleUntil().isAfter(context.at())
                ? context.liveness().visibleUntil().minus(context.which().lag())
                : through;
        return Inquiry.ask(new HistoryNeed.Completions(monitor, from, newest, slo.freshness()))
                .then(completions -> {
                    Set<Key> present = new LinkedHashSet<>(completions.keySet());
                    present.removeIf(
                            key -> !completions.getOrDefault(key, none()).touches(from, newest));
                    return SilentKeys.find(
                                    context,
                                    from,
                                    present,
                                    key -> !completions
                                            .getOrDefault(key, none())
                                            .beginBy(midnight.minusNanos(1000)),
                                    false)
                            .then(known ->
                                    earlierDays(past, known).then(earlier -> judge(completions, known, earlier)));
                });
    }

    private Inquiry<Map<Key, List<SloDay>>> earlierDays(boolean past, SilentKeys known) {
        return past ? Inquiry.done(Map.of()) : EarlierDays.inquire(slo, context, today, known);
    }

    private Inquiry<List<Evaluation>> judge(
            Map<Key, Streaks> completions, SilentKeys known, Map<Key, List<SloDay>> earlier) {
        SloRecord record = new SloRecord(monitor, slo, through, completions, known.lastSeen());
        List<Verdict> verdicts = known.keys().stream()
                .map(key -> verdict(record.day(key, today, key), earlier.getOrDefault(key, List.of())))
                .toList();
        return known.judged(context, verdicts);
    }

    private Streaks none() {
        return new Streaks(slo.freshness());
    }

    private Verdict verdict(SloDay day, List<SloDay> earlier) {
        if (day.minutes() == 0) {
            return context.noData(day.key(), () -> Evidence.of("no minute has been sampled: there is no earlier row"));
        }
        var evidence = new SloEvidence(day, earlier, slo.freshness());
        return new Verdict(
                day.key(),
                evidence.isSpent() ? Verdict.Status.BREACH : Verdict.Status.OK,
                evidence.isSpent() ? monitor.severity() : null,
                day.share(),
                evidence);
    }
}
