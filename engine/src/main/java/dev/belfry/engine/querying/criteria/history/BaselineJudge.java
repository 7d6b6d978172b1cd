package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.series.LazyNumbers;
import dev.belfry.engine.querying.criteria.series.Sample;
import dev.belfry.engine.querying.criteria.series.Series;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Baseline.Grade;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code baseline}: a breach while the period, or one under review, has an alerting grade. */
final class BaselineJudge implements Judge {
    private static final int MAX_LISTED = 100;
    private static final int MAX_NAMED = 7;
    private static final List<String> COLUMNS = List.of("period", "value", "grade", "min", "max", "mean", "missing");

    private final JudgedKey subject;
    private final Series series;
    private final Baseline baseline;
    private final Grader grader;
    private final LazyNumbers alerts;

    BaselineJudge(JudgedKey subject, Baseline baseline) {
        this.subject = subject;
        this.series = subject.series();
        this.baseline = baseline;
        this.grader = new Grader(series, baseline);
        this.alerts = new LazyNumbers(series.timeline().size(), period -> {
            Grade grade = grader.grade(period);
            return grade != null && baseline.alertOn().contains(grade) ? 1 : 0;
        });
    }

    /** Far enough to tell whether a key has seven earlier periods, even if the calendar has one day a week. */
    static Duration reach(Baseline baseline, boolean hasCalendar) {
        Duration sevenPeriods = baseline.per().multipliedBy(Grader.FEWEST_PERIODS);
        Duration age = hasCalendar ? sevenPeriods.multipliedBy(7).plusDays(7) : sevenPeriods;
        return Collections.max(List.of(baseline.span(), age));
    }

    static Duration review(Baseline baseline) {
        return Objects.requireNonNullElse(baseline.review(), Duration.ZERO);
    }

    @Override
    public Verdict at(int period) {
        int[] alerting = reviewed(period).filter(i -> alerts.at(i) > 0).toArray();
        BigDecimal value = series.value(period);
        if (alerting.length == 0 && grader.grade(period) == null) {
            return value == null
                    ? subject.valueless(period)
                    : subject.learning(period, Grader.FEWEST_PERIODS + " earlier periods");
        }
        return subject.judged(alerting.length > 0, value, () -> evidence(period, alerting));
    }

    @Override
    public PeriodEvidence.Graded graded(int period, Instant start) {
        Grade grade = grader.grade(period);
        return new PeriodEvidence.Graded(
                start,
                series.value(period),
                band(grader.mean(period)),
                grade == null ? null : grade.name(),
                alerts.at(period) > 0);
    }

    /** Newest first. */
    private IntStream reviewed(int period) {
        int first = Math.min(period, series.timeline().firstWithin(review(baseline), period + 1));
        return IntStream.iterate(period, i -> i >= first, i -> i - 1).filter(i -> i == period || series.isLive(i));
    }

    private Evidence evidence(int period, int[] alerting) {
        Grade grade = grader.grade(period);
        BigDecimal mean = grader.mean(period);
        return new Evidence(
                headline(period, grade, mean) + earlier(period, alerting),
                shown(period),
                mean == null ? "" : "a mean of " + Figures.of(mean),
                band(mean),
                grade == null ? null : grade.name(),
                null,
                baseline.review() == null ? List.of() : List.of(table(period, alerting)));
    }

    private String headline(int period, @Nullable Grade grade, @Nullable BigDecimal mean) {
        BigDecimal value = series.value(period);
        String ofSpan = mean == null ? "" : "the " + Durations.format(baseline.span()) + " mean of " + Figures.of(mean);
        if (grade == Grade.MISSING) {
            return "MISSING: no rows for " + series.timeline().label(period)
                    + (mean == null ? "" : ", against " + ofSpan);
        }
        String fact = subject.during(period) + " is " + shown(period);
        if (grade == null || value == null || mean == null) {
            return fact;
        }
        BigDecimal edge = switch (grade) {
            case FLAG -> baseline.bands().flag();
            case LOW -> baseline.bands().low();
            default -> baseline.bands().high();
        };
        String share = mean.signum() == 0
                ? "against"
                : Figures.percent(value.divide(mean, MathContext.DECIMAL64), edge) + " of";
        return grade + ": " + fact + ", " + share + " " + ofSpan;
    }

    private String earlier(int period, int[] alerting) {
        int[] earlier = Arrays.stream(alerting).filter(i -> i < period).toArray();
        if (earlier.length == 0) {
            return "";
        }
        return Arrays.stream(earlier)
                .limit(MAX_NAMED)
                .mapToObj(i -> series.timeline().label(i) + " " + grader.grade(i))
                .collect(Collectors.joining(
                        ", ",
                        "; still under review: ",
                        earlier.length > MAX_NAMED ? " and " + (earlier.length - MAX_NAMED) + " more" : ""));
    }

    /** Between the nearest alerting grades on either side of NORMAL. */
    private Evidence.Band band(@Nullable BigDecimal mean) {
        if (mean == null || mean.signum() < 0) {
            return Evidence.Band.NONE;
        }
        Set<Grade> alertOn = baseline.alertOn();
        Baseline.Bands bands = baseline.bands();
        BigDecimal low = alertOn.contains(Grade.LOW) ? bands.low() : alertOn.contains(Grade.FLAG) ? bands.flag() : null;
        return new Evidence.Band(
                low == null ? null : mean.multiply(low).doubleValue(),
                alertOn.contains(Grade.HIGH) ? mean.multiply(bands.high()).doubleValue() : null);
    }

    /** Where the review is too long to list, only its alerting periods. */
    private Evidence.Table table(int period, int[] alerting) {
        IntStream listed = reviewed(period).count() > MAX_LISTED ? Arrays.stream(alerting) : reviewed(period);
        String title = "The last %s, each with the %s before it"
                .formatted(Durations.format(review(baseline)), Durations.format(baseline.span()));
        return new Evidence.Table(
                title, COLUMNS, listed.limit(MAX_LISTED).mapToObj(this::row).toList());
    }

    private List<@Nullable String> row(int period) {
        int first = grader.first(period);
        Sample before = new Sample(first, period, series::approximately);
        long missing = IntStream.range(first, period)
                .filter(i -> series.isLive(i) && !series.hasRows(i))
                .count();
        BigDecimal mean = grader.mean(period);
        return Arrays.<@Nullable String>asList(
                series.timeline().label(period),
                shown(period),
                Objects.toString(grader.grade(period), ""),
                mean == null ? "" : Figures.of(before.min()),
                mean == null ? "" : Figures.of(before.max()),
                mean == null ? "" : Figures.of(mean),
                Long.toString(missing));
    }

    private String shown(int period) {
        BigDecimal value = series.value(period);
        if (!series.hasRows(period)) {
            return "no rows";
        }
        return value == null ? "not a number" : Figures.of(value);
    }
}
