package dev.belfry.rules.read.rule;

import static dev.belfry.rules.read.rule.CriterionKeys.ABOVE;
import static dev.belfry.rules.read.rule.CriterionKeys.ALERT_ON;
import static dev.belfry.rules.read.rule.CriterionKeys.ANOMALY;
import static dev.belfry.rules.read.rule.CriterionKeys.BANDS;
import static dev.belfry.rules.read.rule.CriterionKeys.BASELINE;
import static dev.belfry.rules.read.rule.CriterionKeys.BELOW;
import static dev.belfry.rules.read.rule.CriterionKeys.DEADLINE;
import static dev.belfry.rules.read.rule.CriterionKeys.DETAILS;
import static dev.belfry.rules.read.rule.CriterionKeys.EQUALS;
import static dev.belfry.rules.read.rule.CriterionKeys.FALLS;
import static dev.belfry.rules.read.rule.CriterionKeys.FLOOR;
import static dev.belfry.rules.read.rule.CriterionKeys.FRESHNESS;
import static dev.belfry.rules.read.rule.CriterionKeys.JAVA;
import static dev.belfry.rules.read.rule.CriterionKeys.KINDS;
import static dev.belfry.rules.read.rule.CriterionKeys.LATEST;
import static dev.belfry.rules.read.rule.CriterionKeys.MEASURE;
import static dev.belfry.rules.read.rule.CriterionKeys.OVER;
import static dev.belfry.rules.read.rule.CriterionKeys.PER;
import static dev.belfry.rules.read.rule.CriterionKeys.REVIEW;
import static dev.belfry.rules.read.rule.CriterionKeys.RISES;
import static dev.belfry.rules.read.rule.CriterionKeys.SCHEMA;
import static dev.belfry.rules.read.rule.CriterionKeys.SENSITIVITY;
import static dev.belfry.rules.read.rule.CriterionKeys.SLO;
import static dev.belfry.rules.read.rule.CriterionKeys.SQL;
import static dev.belfry.rules.read.rule.CriterionKeys.TOLERANCE;
import static dev.belfry.rules.read.rule.CriterionKeys.TREND;
import static dev.belfry.rules.read.rule.CriterionKeys.USUAL_BANDS;
import static dev.belfry.rules.read.rule.CriterionKeys.WATCH;
import static dev.belfry.rules.read.rule.CriterionKeys.WINDOW;

import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Deadline;
import dev.belfry.rules.criteria.Equals;
import dev.belfry.rules.criteria.Freshness;
import dev.belfry.rules.criteria.JavaPredicate;
import dev.belfry.rules.criteria.LearnedFreshness;
import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.criteria.Trend;
import dev.belfry.rules.criteria.Watch;
import dev.belfry.rules.java.JavaVariables;
import dev.belfry.rules.model.Calendar;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.sql.TypeAliases;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.PerSeverity;
import dev.belfry.rules.yaml.ReadContext;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code what}. */
final class CriterionReader {
    private static final long MAX_PERIODS = 100_000;

    private final Fields what;
    private final WhichReader which;
    private final Severity severity;
    private final @Nullable Calendar calendar;
    private final Consumer<Located<JavaCode>> javaToCheck;

    CriterionReader(
            Fields what,
            WhichReader which,
            Severity severity,
            @Nullable Calendar calendar,
            Consumer<Located<JavaCode>> javaToCheck) {
        this.calendar = calendar;
        this.what = what;
        this.which = which;
        this.severity = severity;
        this.javaToCheck = javaToCheck;
    }

    /** @param other null without a sound {@code equals} */
    Criterion read(@Nullable OtherSide other) {
        Field<?> kind = what.oneOf(KINDS.toArray(Field<?>[]::new));
        if (kind.equals(MEASURE)) {
            String measure = what.attempt(MEASURE, which.rowSql()::measure);
            if (what.has(EQUALS)) {
                allowOnly(EQUALS);
                Duration window = window();
                Equals.Side side = ReadContext.need(other).read(which, what.need(MEASURE), window != null);
                return new Equals(ReadContext.need(measure), window, side, what.or(TOLERANCE, Equals.Tolerance.NONE));
            }
            return Stream.of(PER, BASELINE, ANOMALY, TREND).anyMatch(what::has) ? periodic(measure) : measure(measure);
        }
        if (kind.equals(SQL) || kind.equals(JAVA)) {
            return predicate(kind);
        }
        allowOnly(kind);
        if (kind.equals(WATCH)) {
            which.requireCatalog(what);
            return new Watch(new TreeSet<>(what.need(WATCH)), what.or(SENSITIVITY, Sensitivity.MEDIUM));
        }
        if (kind.equals(SCHEMA)) {
            return what.need(SCHEMA)
                    .withTypes(type -> TypeAliases.resolve(which.rowSql().syntax(), type));
        }
        requireTime(kind);
        if (kind.equals(FRESHNESS)) {
            return freshness();
        }
        return kind.equals(SLO) ? what.need(SLO) : new Deadline(what.need(DEADLINE));
    }

    private Criterion freshness() {
        PerSeverity<Duration> maxAge = what.need(FRESHNESS).orElse(null);
        if (maxAge == null) {
            return new LearnedFreshness(what.or(SENSITIVITY, Sensitivity.MEDIUM));
        }
        if (what.has(SENSITIVITY)) {
            what.error(
                    SENSITIVITY,
                    SENSITIVITY + " does not go with a fixed limit; remove it, or write \"freshness: learned\"");
        }
        return new Freshness(limits(what, FRESHNESS, maxAge, Comparator.naturalOrder()));
    }

    private Criterion measure(@Nullable String measure) {
        allowOnly(MEASURE);
        if (!what.has(ABOVE) && !what.has(BELOW)) {
            what.error(
                    MEASURE,
                    "a measure needs a limit; add \"above\" or \"below\", or \"per\" with a baseline, anomaly or trend");
        }
        Duration window = window();
        Limits<BigDecimal> above = limits(what, ABOVE, Comparator.naturalOrder());
        Limits<BigDecimal> below = limits(what, BELOW, Comparator.reverseOrder());
        above.bySeverity().forEach((level, upper) -> {
            if (below.bySeverity().getOrDefault(level, upper).compareTo(upper) > 0) {
                what.error(
                        BELOW, "every value would be a breach, since \"below\" is greater than \"above\"; swap them");
            }
        });
        return new Measure(ReadContext.need(measure), window, above, below);
    }

    private Criterion predicate(Field<?> kind) {
        allowOnly(kind);
        String condition = what.attempt(SQL, which.rowSql()::expression);
        JavaCode code = what.attempt(JAVA, this::filled);
        if (what.validOr(LATEST, false)) {
            requireTime(LATEST);
        }
        return kind.equals(SQL)
                ? new SqlPredicate(ReadContext.need(condition), window(), what.or(LATEST, false))
                : new JavaPredicate(ReadContext.need(code), window(), what.or(LATEST, false));
    }

    private JavaCode filled(JavaCode typed) {
        Scope scope = which.rowSql().scope();
        JavaCode code = typed instanceof JavaCode.Expression expression
                ? new JavaCode.Expression(scope.withTypedNames(
                        () -> JavaVariables.fill(expression.source(), scope.valuesFor(expression.source()))))
                : typed;
        javaToCheck.accept(new Located<>(code, what.at(JAVA)));
        return code;
    }

    private Criterion periodic(@Nullable String measure) {
        Field<?> kind = what.oneOf(CriterionKeys.PERIODIC.toArray(Field<?>[]::new));
        if (which.takesWindow()) {
            requireTime(kind);
        }
        if (kind.equals(ANOMALY)) {
            allowOnly(kind);
            if (per().toMinutes() < 1) {
                what.error(PER, "an anomaly learns from weeks of periods, so \"per\" must be 1m or more");
            }
            return new Anomaly(
                    ReadContext.need(measure),
                    per(),
                    what.need(ANOMALY),
                    what.or(SENSITIVITY, Sensitivity.MEDIUM),
                    what.or(FLOOR, BigDecimal.ZERO));
        }
        if (kind.equals(BASELINE)) {
            allowOnly(kind);
            Set<Baseline.Grade> alertOn =
                    new TreeSet<>(what.or(ALERT_ON, List.of(Baseline.Grade.MISSING, Baseline.Grade.FLAG)));
            return new Baseline(
                    ReadContext.need(measure),
                    per(),
                    span(what, BASELINE, 1),
                    what.or(BANDS, USUAL_BANDS),
                    alertOn,
                    what.has(REVIEW) ? span(what, REVIEW, 1) : null);
        }
        allowOnly(kind);
        Fields trend = what.need(TREND);
        if (!trend.has(RISES) && !trend.has(FALLS)) {
            what.error(TREND, "a trend needs a limit; add \"rises\" or \"falls\"");
        }
        return new Trend(
                ReadContext.need(measure),
                per(),
                span(trend, OVER, fewestForTrend()),
                limits(trend, RISES, Comparator.naturalOrder()),
                limits(trend, FALLS, Comparator.naturalOrder()));
    }

    /** Enough periods to hold those that a line is fitted through, though the calendar leaves days out. */
    private long fewestForTrend() {
        int fitted = Trend.FEWEST_PERIODS;
        if (calendar == null || per().compareTo(Duration.ofDays(1)) != 0) {
            return fitted;
        }
        return fitted
                + (7L - calendar.days().size())
                        * -Math.floorDiv(-fitted, calendar.days().size());
    }

    private Duration per() {
        long millis = what.need(PER).toMillis();
        long day = Duration.ofDays(1).toMillis();
        boolean months = Durations.months(what.need(PER)) > 0;
        if (!months && (millis % 1000 != 0 || (day % millis != 0 && millis % day != 0))) {
            throw what.fail(
                    PER,
                    "periods follow the clock, so \"per\" must divide a day evenly or be whole days; try 15m, 1h or 1d");
        }
        return what.need(PER);
    }

    private Duration span(Fields fields, Field<Duration> field, long leastPeriods) {
        Duration span = fields.need(field);
        if (Durations.months(per()) > 0) {
            // So that 365d holds twelve months, in a leap year too.
            span = Durations.MONTH.multipliedBy(
                    span.plus(Durations.MONTH.dividedBy(2)).dividedBy(Durations.MONTH));
        }
        long periods = span.dividedBy(per());
        if (periods < leastPeriods || periods > MAX_PERIODS) {
            fields.error(
                    field,
                    field + " must span from " + leastPeriods + " to 100,000 periods of " + Durations.format(per())
                            + ", and spans " + periods);
        }
        return span;
    }

    private @Nullable Duration window() {
        if (which.takesWindow()) {
            return what.need(WINDOW).orElse(null);
        }
        if (what.or(WINDOW, Optional.empty()).isPresent()) {
            requireTime(WINDOW);
        }
        return null;
    }

    /** @param graver orders limits from the one that is passed first */
    private <T> Limits<T> limits(Fields fields, Field<PerSeverity<T>> field, Comparator<T> graver) {
        PerSeverity<T> typed = fields.get(field);
        return typed == null ? Limits.none() : limits(fields, field, typed, graver);
    }

    private <T> Limits<T> limits(Fields fields, Field<?> field, PerSeverity<T> typed, Comparator<T> graver) {
        List<T> rising = List.copyOf(typed.named().values());
        if (IntStream.range(1, rising.size()).anyMatch(i -> graver.compare(rising.get(i - 1), rising.get(i)) >= 0)) {
            fields.context()
                    .warn(
                            fields.at(field),
                            "the graver limit is passed first, so the milder one never alerts; swap them");
        }
        return typed.limits(severity);
    }

    private void requireTime(Field<?> field) {
        if (!which.hasTime()) {
            what.error(field, field + " needs to know when each row happened; add \"time\" under \"which\"");
        }
    }

    private void allowOnly(Field<?> kind) {
        for (Field<?> detail : DETAILS) {
            if (what.has(detail) && !CriterionKeys.keysOf(kind).contains(detail)) {
                what.error(detail, detail + " does not go with " + kind + "; remove it");
            }
        }
    }
}
