package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.PERCENT;
import static dev.belfry.rules.yaml.Types.SPAN_OR_MONTHS;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.time.Calendar;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.PerSeverity;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

public record Trend(String measure, Duration per, Duration over, Limits<BigDecimal> rises, Limits<BigDecimal> falls)
        implements Periodic {
    /** With fewer, one outlier could tilt the line. */
    public static final int FEWEST_PERIODS = 5;

    private static final Shape CHANGE = new Shape();
    private static final Field<PerSeverity<BigDecimal>> RISES =
            CHANGE.optional("rises", PerSeverity.of(PERCENT), "the fitted rise that is too much");
    private static final Field<PerSeverity<BigDecimal>> FALLS =
            CHANGE.optional("falls", PerSeverity.of(PERCENT), "the fitted fall that is too much");
    private static final Field<Duration> OVER =
            CHANGE.required("over", SPAN_OR_MONTHS, "the span that is fitted, such as 28d");

    private static final Field<Fields> TREND =
            Field.optional("trend", CHANGE.type(), "a lasting change of the measure");
    static final CriterionKind KIND = new CriterionKind(TREND, List.of(What.MEASURE, What.PER), Trend::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        String measure = what.periodicMeasure(TREND);
        Fields trend = keys.need(TREND);
        if (!trend.has(RISES) && !trend.has(FALLS)) {
            keys.error(TREND, "a trend needs a limit; add \"rises\" or \"falls\"");
        }
        return new Trend(
                ReadContext.need(measure),
                what.per(),
                what.span(trend, OVER, fewestPeriods(what.per(), what.calendar())),
                what.limits(trend, RISES, Comparator.naturalOrder()),
                what.limits(trend, FALLS, Comparator.naturalOrder()));
    }

    /** Enough periods to hold those that a line is fitted through, though the calendar leaves days out. */
    private static long fewestPeriods(Duration per, @Nullable Calendar calendar) {
        if (calendar == null || !per.equals(Duration.ofDays(1))) {
            return FEWEST_PERIODS;
        }
        int daysOfWeek = calendar.days().size();
        int weeks = (FEWEST_PERIODS + daysOfWeek - 1) / daysOfWeek;
        return FEWEST_PERIODS + (7L - daysOfWeek) * weeks;
    }

    @Override
    public List<Object> meaning() {
        return List.of(over);
    }

    @Override
    public Duration reach() {
        return over.plus(per.multipliedBy(2));
    }

    @Override
    public boolean aboutArrival() {
        return rises.isEmpty() && Measure.isVolume(measure);
    }

    @Override
    public Unit unit() {
        return Unit.SHARE;
    }

    @Override
    public Set<Severity> severities() {
        return Limits.severities(rises, falls);
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Trend(rewrite.apply(measure), per, over, rises, falls);
    }
}
