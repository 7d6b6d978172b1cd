package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.SilentKeys;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Deadline;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code deadline}: a breach while no row has come since the midnight before the last deadline that has passed. */
public final class DeadlineCheck {
    private final LocalTime time;
    private final EvaluationContext context;
    private final ZoneId zone;
    private final LocalDate today;
    private final LocalDate due;

    private DeadlineCheck(Deadline deadline, EvaluationContext context) {
        this.time = deadline.time();
        this.context = context;
        this.zone = context.monitor().timezone();
        this.today = LocalDate.ofInstant(context.at(), zone);
        Instant settled = context.at().minus(context.which().lag());
        LocalDate day = LocalDate.ofInstant(settled, zone);
        this.due =
                Days.latest(context.monitor().calendar(), settled.isBefore(deadlineOf(day)) ? day.minusDays(1) : day);
    }

    public static Inquiry<List<Evaluation>> inquire(Deadline deadline, EvaluationContext context) {
        return new DeadlineCheck(deadline, context).inquire();
    }

    /** A time that the clocks skip is due as the gap ends. */
    private Instant deadlineOf(LocalDate day) {
        ZoneOffsetTransition change = zone.getRules().getTransition(day.atTime(time));
        return change != null && change.isGap()
                ? change.getInstant()
                : day.atTime(time).atZone(zone).toInstant();
    }

    private Inquiry<List<Evaluation>> inquire() {
        Instant midnight = Days.start(today, zone);
        return Inquiry.ask(new Need.Aggregate(context.monitor(), context.visibleFrom(midnight), "count(*)"))
                .map(DeadlineCheck::positive)
                .then(counts -> sinceDue(midnight).then(earlier -> {
                    Set<Key> delivered = new LinkedHashSet<>(counts.keySet());
                    delivered.addAll(earlier);
                    return SilentKeys.find(
                                    context, Days.start(due, zone), delivered, key -> !delivered.contains(key), false)
                            .then(known -> judge(counts, delivered, known));
                }));
    }

    /** The keys that had a row between the due day's midnight and today's. */
    private Inquiry<Set<Key>> sinceDue(Instant midnight) {
        return due.equals(today)
                ? Inquiry.done(Set.of())
                : Inquiry.ask(new Need.Newest(context.monitor(), new Span(Days.start(due, zone), midnight)))
                        .map(Map::keySet);
    }

    private static Map<Key, Long> positive(Map<Key, Optional<Number>> counts) {
        Map<Key, Long> positive = new LinkedHashMap<>();
        counts.forEach((key, count) ->
                count.map(Number::longValue).filter(rows -> rows > 0).ifPresent(rows -> positive.put(key, rows)));
        return positive;
    }

    private Inquiry<List<Evaluation>> judge(Map<Key, Long> counts, Set<Key> delivered, SilentKeys known) {
        List<Verdict> verdicts = known.keys().stream()
                .map(key -> delivered.contains(key) ? met(key, counts.getOrDefault(key, 0L)) : missed(key, known))
                .toList();
        return known.judged(context, verdicts);
    }

    private Verdict met(Key key, long rows) {
        String message = rows > 0 ? Words.count(rows, "row") + " today" : "no row today, and none is due yet";
        return new Verdict(key, Verdict.Status.OK, null, BigDecimal.valueOf(rows), () -> evidence(message, rows));
    }

    private Verdict missed(Key key, SilentKeys known) {
        Instant newest = known.lastSeen().get(key);
        return new Verdict(key, Verdict.Status.BREACH, context.monitor().severity(), BigDecimal.ZERO, () -> {
            String last = newest == null
                    ? known.absence(key, "there is no row at all", zone)
                    : "the last came at " + Words.time(newest, zone);
            return evidence("a row was due by " + Words.time(deadlineOf(due), zone) + "; " + last, 0);
        });
    }

    private Evidence evidence(String message, long rows) {
        return new Evidence(
                message, Words.count(rows, "row"), time.toString(), Evidence.Band.NONE, null, null, List.of());
    }
}
