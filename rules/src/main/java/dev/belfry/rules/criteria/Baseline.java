package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.PERCENT;
import static dev.belfry.rules.yaml.Types.SPAN_OR_MONTHS;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

public record Baseline(
        String measure,
        Duration per,
        Duration span,
        Bands bands,
        Set<Grade> alertOn,
        @Nullable Duration review) implements Periodic {
    private static final Shape BAND = new Shape();
    private static final Field<BigDecimal> FLAG =
            BAND.optional("flag", PERCENT, "under this share of the mean is FLAG; default 10%");
    private static final Field<BigDecimal> LOW = BAND.optional("low", PERCENT, "under this share is LOW; default 80%");
    private static final Field<BigDecimal> HIGH =
            BAND.optional("high", PERCENT, "over this share is HIGH; default 120%");
    private static final Bands USUAL_BANDS =
            new Bands(new BigDecimal("0.10"), new BigDecimal("0.80"), new BigDecimal("1.20"));
    private static final Type<Bands> BANDS_TYPE = BAND.type()
            .map(bands -> new Bands(
                    bands.or(FLAG, USUAL_BANDS.flag()),
                    bands.or(LOW, USUAL_BANDS.low()),
                    bands.or(HIGH, USUAL_BANDS.high())))
            .where(
                    bands -> bands.flag().compareTo(bands.low()) <= 0
                            && bands.low().compareTo(bands.high()) <= 0,
                    "the bands must rise from flag to low to high (by default 10%, 80% and 120%)");

    private static final Field<Duration> BASELINE =
            Field.optional("baseline", SPAN_OR_MONTHS, "the span whose mean a period is compared with");
    private static final Field<Bands> BANDS = Field.optional("bands", BANDS_TYPE, "where a baseline's grades begin");
    private static final Field<List<Grade>> ALERT_ON = Field.optional(
            "alert_on",
            keyword(Grade.class).list().where(grades -> !grades.isEmpty(), "name at least one grade"),
            "the grades that alert; default missing and flag");
    private static final Field<Duration> REVIEW = Field.optional(
            "review", SPAN_OR_MONTHS, "keeps the alert open while any period of this span has an alerting grade");
    static final CriterionKind KIND = new CriterionKind(
            BASELINE, List.of(What.MEASURE, What.PER, BANDS, ALERT_ON, REVIEW, What.EXPLAIN), Baseline::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        return new Baseline(
                ReadContext.need(what.periodicMeasure(BASELINE)),
                what.per(),
                what.span(keys, BASELINE, 1),
                keys.or(BANDS, USUAL_BANDS),
                new TreeSet<>(keys.or(ALERT_ON, List.of(Grade.MISSING, Grade.FLAG))),
                keys.has(REVIEW) ? what.span(keys, REVIEW, 1) : null);
    }

    @Override
    public List<Object> meaning() {
        return List.of(span, bands, new TreeSet<>(alertOn));
    }

    @Override
    public boolean gradesPeriods() {
        return true;
    }

    @Override
    public @Nullable Double meanWithin(@Nullable Double low, @Nullable Double high) {
        BigDecimal lowShare = alertOn.contains(Grade.LOW) ? bands.low() : bands.flag();
        if (low != null && lowShare.signum() > 0) {
            return low / lowShare.doubleValue();
        }
        return high == null ? null : high / bands.high().doubleValue();
    }

    @Override
    public boolean explainable() {
        return true;
    }

    @Override
    public boolean aboutArrival() {
        return Measure.isVolume(measure);
    }

    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Baseline(rewrite.apply(measure), per, span, bands, alertOn, review);
    }

    @Override
    public Duration reach() {
        return span.plus(per.multipliedBy(2)).plus(review == null ? Duration.ZERO : review);
    }

    public record Bands(BigDecimal flag, BigDecimal low, BigDecimal high) {}

    public enum Grade {
        MISSING,
        FLAG,
        LOW,
        NORMAL,
        HIGH
    }
}
