package dev.belfry.engine.querying.criteria.measure;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a measure's values against its limits, and words the result. */
record MeasureVerdicts(Measure measure, EvaluationContext context) {
    Verdict of(Key key, @Nullable Number value, boolean hasRows) {
        return value == null ? noData(key, hasRows) : verdict(key, value);
    }

    /** It neither opens an alert nor closes one. */
    Verdict unknown(Key key) {
        return new Verdict(
                key,
                Verdict.Status.NO_DATA,
                null,
                null,
                () -> evidence(subject() + " is not known yet", "no data", ""));
    }

    @Nullable
    Severity severity(@Nullable Number value) {
        return of(Key.EMPTY, value, true).severity();
    }

    @Nullable
    Severity above(@Nullable Number number) {
        BigDecimal value = number == null ? null : Numbers.exact(number);
        return value == null
                ? null
                : measure.above()
                        .worst(limit -> value.compareTo(limit) > 0)
                        .map(Limits.Passed::severity)
                        .orElse(null);
    }

    boolean isBelow(Verdict verdict) {
        return verdict.status() == Verdict.Status.BREACH && above(verdict.value()) == null;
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
