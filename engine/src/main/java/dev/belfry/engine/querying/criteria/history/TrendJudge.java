package dev.belfry.engine.querying.criteria.history;

import static dev.belfry.rules.criteria.Trend.FEWEST_PERIODS;

import dev.belfry.engine.querying.criteria.series.Series;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Trend;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code trend}: the change along a robust line through the periods of {@code over}, relative to where it starts. */
final class TrendJudge implements Judge {

    /** Drops the error of floating point, so that a change of exactly the limit does not pass it. */
    private static final MathContext DIGITS = new MathContext(10);

    private final JudgedKey subject;
    private final Trend trend;

    TrendJudge(JudgedKey subject, Trend trend) {
        this.subject = subject;
        this.trend = trend;
    }

    @Override
    public Verdict at(int period) {

        Series series = subject.series();
        int first = Math.min(period, subject.timeline().firstWithin(trend.over(), period + 1));
        int[] known = IntStream.rangeClosed(0, period - first)
                .filter(i -> series.trainingValue(first + i) != null)
                .toArray();
        if (series.isBroken(period) || (known.length == 0 && series.value(period) == null)) {
            return subject.valueless(period);
        }
        if (known.length < FEWEST_PERIODS || 2 * (period + 1 - series.birth()) < period + 1 - first) {
            Verdict learning = subject.learning(
                    period, FEWEST_PERIODS + " periods, and half of " + Durations.format(trend.over()) + " of history");
            return new Verdict(subject.key(), learning.status(), null, null, learning.evidence());
        }
        TheilSenLine line = TheilSenLine.through(known, i -> series.approximately(first + i));
        return verdict(period, line.at(known[0]), line.at(known[known.length - 1]));
    }

    private Verdict verdict(int period, double from, double to) {
        double exact = from == to ? 0 : (to - from) / Math.abs(from);
        BigDecimal change = Double.isFinite(exact) ? new BigDecimal(exact, DIGITS).stripTrailingZeros() : null;
        Limits<BigDecimal> limits =
                to > from || (to == from && trend.falls().isEmpty()) ? trend.rises() : trend.falls();
        // Any move away from 0 is past every limit.
        Optional<Limits.Passed<BigDecimal>> passed =
                limits.worst(limit -> change == null || change.abs().compareTo(limit) > 0);
        BigDecimal limit = passed.map(Limits.Passed::limit)
                .or(() -> limits.bySeverity().values().stream().min(Comparator.naturalOrder()))
                .orElse(null);
        return new Verdict(
                subject.key(),
                passed.isPresent() ? Verdict.Status.BREACH : Verdict.Status.OK,
                passed.map(Limits.Passed::severity).orElse(null),
                change,
                () -> evidence(period, from, to, change, limit));
    }

    private Evidence evidence(
            int period, double from, double to, @Nullable BigDecimal change, @Nullable BigDecimal limit) {
        String size = change == null ? "from nothing" : Figures.percent(change.abs(), limit);
        String allowed = limit == null ? "" : Figures.percent(limit);
        String message = "%s %s over the %s up to %s: its trend runs from %s to %s%s"
                .formatted(
                        Words.brief(trend.measure()),
                        to == from ? "is level" : (to > from ? "has risen " : "has fallen ") + size,
                        Durations.format(trend.over()),
                        subject.timeline().label(period),
                        Figures.of(from),
                        Figures.of(to),
                        limit == null ? "" : "; the limit is " + allowed);
        Evidence.Band band = new Evidence.Band(nearest(trend.falls(), -1), nearest(trend.rises(), 1));
        return new Evidence(message, (to < from ? "-" : "") + size, allowed, band, null, null, List.of());
    }

    private static @Nullable Double nearest(Limits<BigDecimal> limits, int sign) {
        return limits.isEmpty()
                ? null
                : sign * Collections.min(limits.bySeverity().values()).doubleValue();
    }
}
