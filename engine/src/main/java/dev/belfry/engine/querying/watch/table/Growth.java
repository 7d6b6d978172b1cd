package dev.belfry.engine.querying.watch.table;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.criteria.anomaly.Detector;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.WatchCheck;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Detector}'s finding on a table's last whole day. One rule watches many tables that nobody has looked at,
 * so a finding is a breach only if it is also large and has no harmless explanation.
 *
 * @param days how many whole days Belfry has seen for itself
 * @param rows the day's growth; null if it could not be measured
 * @param rebuilt whether its last load was a rebuild. Growth of the other kind cannot be compared
 * @param learned whether the table has the steady past that judging takes
 * @param low whether it was far under the forecast, so that a large day now only catches up
 * @param unusual null if all is well
 */
public record Growth(
        int days,
        @Nullable Long rows,
        boolean rebuilt,
        boolean learned,
        boolean low,
        @Nullable Evidence unusual) {
    static final Growth NONE = new Growth(0, null, false, false, false, null);

    public static final Duration REACH = Detector.reach(Duration.ofDays(1));
    public static final String NEEDS = "two weeks of steady growth";

    private static final Duration DAY = Duration.ofDays(1);
    private static final int FEWEST_DAYS = 14;
    private static final int FEWEST_GROWING_DAYS = 10;
    private static final double STEADY_SHARE = 0.6;
    private static final double FAR_UNDER = 0.6;
    private static final double FAR_OVER = 1.75;

    /** Whether the table's history is needed to judge this day. A day without a change is for freshness to judge. */
    static boolean judges(Day day, Cycle cycle) {
        return cycle.watches(WatchCheck.VOLUME)
                && !day.disturbed()
                && (day.loads().signum() != 0 || day.growth() > 0 || !cycle.watches(WatchCheck.FRESHNESS))
                && day.lastRows() >= Size.FEWEST_ROWS;
    }

    /** Whether it has not been followed long enough to tell if it grows steadily. */
    @JsonIgnore
    public boolean isYoung() {
        return days < FEWEST_DAYS;
    }

    Growth unjudged(Day day) {
        return day.disturbed()
                ? new Growth(days, null, rebuiltAfter(day), learned, true, null)
                : after(day, learned, low, null);
    }

    /**
     * @param history the growth of earlier days, by their starts
     * @param count gives the table's rows now, or null if that fails. It is called only to confirm a breach
     */
    Growth judged(Day day, Map<Instant, Double> history, Supplier<@Nullable Long> count, Cycle cycle) {
        Monitor monitor = cycle.monitor();
        Periods periods = new Periods(DAY, monitor.timezone());
        NumberedPeriods all =
                new NumberedPeriods(periods, monitor.calendar(), day.start().minus(REACH), periods.endOf(day.start()));
        int last = all.size() - 1;
        double[] values = IntStream.range(0, all.size())
                .mapToDouble(i -> i == last
                        ? day.growth()
                        : all.counts(i) ? history.getOrDefault(all.start(i), Double.NaN) : Double.NaN)
                .toArray();
        if (!all.counts(last) || !isSteady(values, all)) {
            return after(day, learned && !all.counts(last), false, null);
        }
        BigDecimal floor = BigDecimal.valueOf(Size.FEWEST_ROWS);
        Anomaly anomaly = new Anomaly(
                "rows added", DAY, Anomaly.Direction.BOTH, cycle.watch().sensitivity(), floor);
        Detector.Finding finding = new Detector(all, i -> values[i], anomaly).at(last);
        boolean under = day.growth() < FAR_UNDER * finding.expected();
        boolean over = day.growth() > FAR_OVER * finding.expected();
        // If the band includes 0, the table does not usually grow on such a day, and there is nothing to compare with.
        boolean breach = finding.isUnusual()
                && finding.band().low() > 0
                && rebuilt == rebuiltAfter(day)
                && !differsOnlyFromReadPast(day)
                && (under || (over && !low))
                && isConfirmed(day, finding.expected(), count.get());
        return after(day, true, under, breach ? evidence(all.label(last), day, finding.expected()) : null);
    }

    private Growth after(Day day, boolean steady, boolean under, @Nullable Evidence breach) {
        return new Growth(days + 1, day.growth(), rebuiltAfter(day), steady, under, breach);
    }

    /** An estimate of rows can jump by itself, and a count of inserts includes those that were rolled back. */
    private static boolean isConfirmed(Day day, double expected, @Nullable Long exact) {
        double excess = day.growth() - expected;
        if (exact == null) {
            return false;
        }
        if (day.inserts() == null || day.rebuilt()) {
            return 2.0 * Math.abs(exact - day.lastRows()) < Math.abs(excess);
        }
        // A table that is emptied and reloaded each day keeps only the excess, and any other keeps all that was added.
        double shouldStay = day.startRows() < 1.5 * expected ? excess : day.growth();
        return excess < 0 || (day.lastRows() - day.startRows() > 0.75 * shouldStay && exact > 0.8 * day.lastRows());
    }

    private boolean rebuiltAfter(Day day) {
        return day.loads().signum() == 0 ? rebuilt : day.rebuilt();
    }

    /** A past that was read from a column counts the rows that are left, which for some tables is not their growth. */
    private boolean differsOnlyFromReadPast(Day day) {
        boolean likeYesterday = rows != null && day.growth() >= FAR_UNDER * rows && day.growth() <= FAR_OVER * rows;
        return days == 0 || (days < FEWEST_DAYS && unusual == null && likeYesterday);
    }

    private static boolean isSteady(double[] values, NumberedPeriods all) {
        int last = values.length - 1;
        long growing = Arrays.stream(values, last - NumberedPeriods.LATELY, last)
                .filter(value -> value > 0)
                .count();
        int first = IntStream.range(0, last)
                .filter(i -> Double.isFinite(values[i]))
                .findFirst()
                .orElse(last);
        return last - first >= FEWEST_DAYS
                && growing >= FEWEST_GROWING_DAYS
                && growing >= STEADY_SHARE * all.counted(Math.max(first, last - NumberedPeriods.LATELY), last);
    }

    private static Evidence evidence(String date, Day day, double expected) {
        String about = "about " + Numbers.format(Math.round(expected));
        String fact = Words.count(day.growth(), "row") + (day.rebuilt() ? " built on " : " added on ") + date;
        String message =
                fact + ", which is unusually " + (day.growth() < expected ? "few" : "many") + "; expected " + about;
        Evidence.Band band = new Evidence.Band(FAR_UNDER * expected, FAR_OVER * expected);
        return Evidence.of(message, Numbers.format(day.growth()), about, band);
    }
}
