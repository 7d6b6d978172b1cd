package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.support.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * The worst that a series gets when nothing is wrong. An incident must not raise the limit that should catch the next.
 *
 * @param incidents the days that were left out
 */
record Usual(double worst, int incidents) {
    private static final int DAYS_TO_TELL = 10;
    /** Anything that recurs every week comes on more days than this, and so is not taken for an incident. */
    private static final int MOST_INCIDENTS = 2;

    private static final double FAR = 3;

    /** From each day's worst value, of which there is at least one. Nothing up to {@code noise} is unusual. */
    static Usual of(Collection<Double> days, double noise) {
        List<Double> worstFirst =
                days.stream().sorted(Comparator.reverseOrder()).toList();
        double ordinary = worstFirst.get(days.size() < DAYS_TO_TELL ? 0 : MOST_INCIDENTS);
        int incidents = (int) worstFirst.stream()
                .takeWhile(day -> day > ordinary && day > FAR * Math.max(ordinary, noise))
                .count();
        return new Usual(worstFirst.get(incidents), incidents);
    }

    /** The end of a sentence about {@link #worst}. */
    String exceptions() {
        return incidents == 0 ? "." : ", except on " + Words.count(incidents, "day") + " that this would have caught.";
    }

    /** With two digits, as a person would choose a limit. */
    static String round(double limit, RoundingMode direction) {
        return BigDecimal.valueOf(limit)
                .round(new MathContext(2, direction))
                .stripTrailingZeros()
                .toPlainString();
    }
}
