package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Monitor;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code measure}: an aggregate over a window, against limits. */
public final class MeasureCheck {
    private final Criterion.Measure measure;
    private final EvaluationContext context;

    private MeasureCheck(Criterion.Measure measure, EvaluationContext context) {
        this.measure = measure;
        this.context = context;
    }

    public static Inquiry<List<Evaluation>> inquire(Criterion.Measure measure, EvaluationContext context) {
        return new MeasureCheck(measure, context).inquire();
    }

    private Inquiry<List<Evaluation>> inquire() {
        Monitor monitor = context.monitor();
        Instant end = context.at().minus(context.which().lag());
        Span span = measure.window() == null ? Span.ALL : new Span(end.minus(measure.window()), end);
        return Inquiry.ask(new Need.Aggregate(monitor, span, measure.measure()))
                .then(values -> WatchedKeys.of(context, values.keySet())
                        .then(watched -> verdicts(watched.keys(), values)
                                .then(verdicts -> SampleRows.attach(monitor, span, verdicts))
                                .map(verdicts -> context.judged(verdicts, watched.unlisted(), watched.remembered()))));
    }

    private Inquiry<List<Verdict>> verdicts(Set<Key> keys, Map<Key, Optional<Number>> values) {
        if (keys.isEmpty()) {
            return Inquiry.done(List.of(noData(Key.EMPTY, false)));
        }
        Inquiry<Optional<Number>> overNoRows = values.keySet().containsAll(keys)
                ? Inquiry.done(Optional.empty())
                : Inquiry.ask(new Need.OverNoRows(context.monitor(), measure.measure()));
        return overNoRows.map(absent -> {
            List<Verdict> verdicts = new ArrayList<>(keys.size());
            for (Key key : keys) {
                Optional<Number> value = values.getOrDefault(key, absent);
                verdicts.add(value.isPresent() ? verdict(key, value.get()) : noData(key, values.containsKey(key)));
            }
            return verdicts;
        });
    }

    private Verdict noData(Key key, boolean hasRows) {
        return context.noData(key, () -> {
            String message = hasRows ? subject() + " is NULL" : subject() + " has no value: there are no rows";
            return evidence(message, "no data", "");
        });
    }

    private Verdict verdict(Key key, Number number) {
        BigDecimal value = Numbers.exact(number);
        if (value == null) {
            return new Verdict(
                    key,
                    Verdict.Status.ERROR,
                    null,
                    null,
                    () -> evidence(subject() + " is " + number + ", which is not a number", number.toString(), ""));
        }
        Optional<Limits.Passed<BigDecimal>> above = measure.above().worst(limit -> value.compareTo(limit) > 0);
        Optional<Limits.Passed<BigDecimal>> below = measure.below().worst(limit -> value.compareTo(limit) < 0);
        if (above.isEmpty() && below.isEmpty()) {
            return new Verdict(key, Verdict.Status.OK, null, value, () -> fine(value));
        }
        Limits.Passed<BigDecimal> worst = Stream.concat(above.stream(), below.stream())
                .max(Comparator.comparing(Limits.Passed::severity))
                .orElseThrow();
        return new Verdict(key, Verdict.Status.BREACH, worst.severity(), value, () -> breach(value, worst.limit()));
    }

    private Evidence breach(BigDecimal value, BigDecimal limit) {
        String shown = Numbers.rounded(value, limit);
        String side = value.compareTo(limit) > 0 ? ", above " : ", below ";
        return evidence(subject() + " is " + shown + side + Numbers.format(limit), shown, Numbers.format(limit));
    }

    private Evidence fine(BigDecimal value) {
        Optional<BigDecimal> nearest = Stream.concat(lowest().stream(), highest().stream())
                .min(Comparator.comparing(limit -> limit.subtract(value).abs()));
        String shown = Numbers.rounded(value, nearest.orElse(null));
        return evidence(
                subject() + " is " + shown, shown, nearest.map(Numbers::format).orElse(""));
    }

    private Evidence evidence(String message, String value, String limit) {
        Evidence.Band band = new Evidence.Band(
                lowest().map(BigDecimal::doubleValue).orElse(null),
                highest().map(BigDecimal::doubleValue).orElse(null));
        return new Evidence(message, value, limit, band, null, null, List.of());
    }

    private Optional<BigDecimal> lowest() {
        return measure.below().bySeverity().values().stream().max(Comparator.naturalOrder());
    }

    private Optional<BigDecimal> highest() {
        return measure.above().bySeverity().values().stream().min(Comparator.naturalOrder());
    }

    private String subject() {
        return Words.brief(measure.measure())
                + (measure.window() == null ? "" : " over " + Durations.format(measure.window()));
    }
}
