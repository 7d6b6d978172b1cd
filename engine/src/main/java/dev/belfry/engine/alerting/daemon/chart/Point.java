package dev.belfry.engine.alerting.daemon.chart;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.belfry.engine.querying.criteria.history.PeriodEvidence;
import dev.belfry.engine.querying.criteria.slo.SloDay;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One verdict on one key, with the values that would have been fine.
 *
 * @param at in seconds since the epoch. For a period or an SLO's day, its start
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Point(
        long at,
        @Nullable Double value,
        @Nullable Double low,
        @Nullable Double high,
        boolean breach,
        @Nullable String grade,
        @Nullable Minutes minutes) {
    /**
     * How a freshness objective was kept.
     *
     * @param partial whether it was judged before its last minute
     * @param stale the longest stretches of a missed day, in order
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Minutes(
            int sampled,
            int good,
            int lateRuns,
            boolean partial,
            @Nullable List<Stale> stale) {}

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Stale(long from, long to) {}

    public static final int MOST_STRETCHES = 10;

    static Point of(Instant at, Verdict verdict, Evidence.Band band) {
        return of(at, verdict.value(), band, verdict.severity() != null, null);
    }

    static Point of(PeriodEvidence.Graded period) {
        return of(period.start(), period.value(), period.band(), period.alerts(), period.grade());
    }

    private static Point of(
            Instant at, @Nullable BigDecimal exact, Evidence.Band band, boolean breach, @Nullable String grade) {
        Double value = exact == null || Double.isInfinite(exact.doubleValue()) ? null : exact.doubleValue();
        return new Point(at.getEpochSecond(), value, band.low(), band.high(), breach, grade, null);
    }

    static Point of(SloDay day, ZoneId zone) {
        List<Stale> stale = day.stale().stream()
                .map(span -> new Stale(
                        Objects.requireNonNull(span.start()).getEpochSecond(),
                        Objects.requireNonNull(span.end()).getEpochSecond()))
                .sorted(Comparator.comparingLong(each -> each.from() - each.to()))
                .limit(MOST_STRETCHES)
                .sorted(Comparator.comparingLong(Stale::from))
                .toList();
        return new Point(
                day.day().atStartOfDay(zone).toEpochSecond(),
                day.share().doubleValue(),
                day.objective().doubleValue(),
                null,
                !day.met(),
                null,
                new Minutes(
                        day.minutes(), day.goodMinutes(), day.lateRuns(), !day.over(), stale.isEmpty() ? null : stale));
    }

    Point with(long time, @Nullable Double number) {
        return new Point(time, number, low, high, breach, grade, minutes);
    }

    /** Such a period is bad even where {@code alert_on} leaves its grade out. */
    @JsonIgnore
    public boolean isMissingOrFlagged() {
        return "MISSING".equals(grade) || "FLAG".equals(grade);
    }

    public Instant time() {
        return Instant.ofEpochSecond(at);
    }

    /** The one to keep when there is room for one: the worse, or else the later, so that thinning hides no breach. */
    Point or(Point later) {
        if (at == later.at) {
            return later;
        }
        if (breach != later.breach) {
            return breach ? this : later;
        }
        return margin() < later.margin() ? this : later;
    }

    /** How far inside its nearest limit the value is. */
    private double margin() {
        if (value == null) {
            return Double.POSITIVE_INFINITY;
        }
        return Math.min(low == null ? Double.MAX_VALUE : value - low, high == null ? Double.MAX_VALUE : high - value);
    }
}
