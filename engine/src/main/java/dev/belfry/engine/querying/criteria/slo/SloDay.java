package dev.belfry.engine.querying.criteria.slo;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.List;

/**
 * How one key kept its freshness objective on one day.
 *
 * @param minutes those sampled: from the key's first row, and up to the time of asking
 * @param dayMinutes all of the day's, which are 1,380 or 1,500 when the clocks change
 * @param over whether its last minute has been sampled
 * @param stale when the data was stale; empty if the objective was met
 */
public record SloDay(
        Key key,
        LocalDate day,
        int minutes,
        int goodMinutes,
        int lateRuns,
        int dayMinutes,
        BigDecimal objective,
        boolean over,
        List<Span> stale) {

    /** For a day that is not over, whether it is met so far. */
    public boolean met() {
        return meets(goodMinutes, minutes, objective);
    }

    static boolean meets(int goodMinutes, int minutes, BigDecimal objective) {
        return BigDecimal.valueOf(goodMinutes).compareTo(objective.multiply(BigDecimal.valueOf(minutes))) >= 0;
    }

    /** The share of the sampled minutes that were good; 1 when there are none. */
    public BigDecimal share() {
        return minutes == 0
                ? BigDecimal.ONE
                : BigDecimal.valueOf(goodMinutes).divide(BigDecimal.valueOf(minutes), MathContext.DECIMAL64);
    }

    /** How many of the whole day's minutes may be bad. */
    public BigDecimal budget() {
        return BigDecimal.ONE.subtract(objective).multiply(BigDecimal.valueOf(dayMinutes));
    }

    /** In minutes. Negative once the budget is spent. */
    public BigDecimal budgetLeft() {
        return budget().subtract(BigDecimal.valueOf(minutes - goodMinutes));
    }
}
