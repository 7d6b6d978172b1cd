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
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code slo}: a breach once more of today's minutes were stale than the whole day may have. */
public final class SloCheck {
    private final Criterion.Slo slo;
    private final EvaluationContext context;
    private final Monitor monitor;
    private final Instant through;
    private final LocalDate today;
    private final Instant midnight;

    private SloCheck(Criterion.Slo slo, EvaluationContext context) {
        this.slo = slo;
        this.context = context;
        this.monitor = context.monitor();
        this.through = context.at().minus(context.which().lag());
        this.today = Days.latest(monitor.calendar(), LocalDate.ofInstant(through, monitor.timezone()));
        this.midnight = Days.start(today, monitor.timezone());
    }

    public static Inquiry<List<Evaluation>> inquire(Criterion.Slo slo, EvaluationContext context) {
        return new SloCheck(slo, context).inquire();
    }

    private Inquiry<List<Evaluation>> inquire() {
        Instant from = midnight.minus(slo.freshness());
        // A row that is updated in place is always about as new as the moment of reading.
        Instant newest = context.liveness().visibleUntil().isAfter(context.at())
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
                            .then(known -> judge(completions, known));
                });
    }

    private Inquiry<List<Evaluation>> judge(Map<Key, Streaks> completions, SilentKeys known) {
        SloRecord record = new SloRecord(monitor, through, completions, known.lastSeen());
        List<Verdict> verdicts = known.keys().stream()
                .map(key -> verdict(record.day(key, today, key)))
                .toList();
        return known.judged(context, verdicts);
    }

    private Streaks none() {
        return new Streaks(slo.freshness());
    }

    private Verdict verdict(SloDay day) {
        if (day.minutes() == 0) {
            return context.noData(day.key(), () -> Evidence.of("no minute has been sampled: there is no earlier row"));
        }
        var evidence = new SloEvidence(day, slo.freshness());
        return new Verdict(
                day.key(),
                evidence.isSpent() ? Verdict.Status.BREACH : Verdict.Status.OK,
                evidence.isSpent() ? monitor.severity() : null,
                day.share(),
                evidence);
    }
}
