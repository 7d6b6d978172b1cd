package dev.belfry.engine.querying.criteria.rhythm;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** How busy a key is in each hour of the week: 1 in an ordinary hour of loading, and 0 in one that never has a load. */
final class BusyHours {
    private static final int WEEK = 7 * 24;
    private static final double QUIET = 0.15;
    private static final BusyHours EVEN = new BusyHours(new float[0]);

    private final float[] weights;

    private BusyHours(float[] weights) {
        this.weights = weights;
    }

    boolean isEven() {
        return weights.length == 0;
    }

    double weight(LocalDateTime clock) {
        return isEven() ? 1 : weights[hourOfWeek(clock.toEpochSecond(ZoneOffset.UTC) / 3_600)];
    }

    boolean hasBreaks() {
        return IntStream.range(0, weights.length).anyMatch(hour -> weights[hour] < QUIET);
    }

    /** " on weekdays from 08:00 to 19:00", or nothing for a key that loads at all hours. */
    String describe() {
        if (isEven()) {
            return "";
        }
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        double[] byDay = new double[7];
        double[] byHour = new double[24];
        for (int hour = 0; hour < WEEK; hour++) {
            byDay[hour / 24] += weights[hour];
            byHour[hour % 24] += weights[hour];
        }
        busy(byDay).forEach(day -> days.add(DayOfWeek.of(day + 1)));
        int[] busy = busy(byHour).toArray();
        // The longest break in the day lies between the end of the busy hours and their start.
        int last = 0;
        for (int i = 0; i < busy.length; i++) {
            last = breakAfter(busy, i) > breakAfter(busy, last) ? i : last;
        }
        String hours = breakAfter(busy, last) < 2
                ? ""
                : String.format(
                        Locale.ROOT, " from %02d:00 to %02d:00", busy[(last + 1) % busy.length], busy[last] + 1);
        return (days.size() == 7 ? "" : " " + LoadingDays.describe(days)) + hours;
    }

    private static IntStream busy(double[] totals) {
        double most = Arrays.stream(totals).max().orElse(0);
        return IntStream.range(0, totals.length).filter(i -> totals[i] >= QUIET * most);
    }

    private static int breakAfter(int[] busy, int i) {
        return Math.floorMod(busy[(i + 1) % busy.length] - busy[i] - 1, 24);
    }

    /** From Monday. The hours are counted from 1970, which began on a Thursday. */
    private static int hourOfWeek(long clockHour) {
        return Math.floorMod(clockHour + 3 * 24, WEEK);
    }

    /**
     * The busy time in a key's past. Each hour is weighed by the same hour of the other weeks, and not by itself, so a
     * past pause measures what it would have measured at the time.
     */
    static final class Counted {
        private final int start;
        private final double[] weights;
        private final double[] before;
        private final BusyHours usual;
        private double loadsADay;

        /** @param weighed false to count every hour of the calendar's days alike */
        Counted(LoadHistory past, boolean weighed) {
            start = past.first() - past.timeOfDay(past.first()) % LoadHistory.HOUR;
            weights = new double[(past.last() - start) / LoadHistory.HOUR + 1];
            int[] cells = new int[weights.length];
            for (int i = 0; i < weights.length && (weighed || past.settings().calendar() != null); i++) {
                int clock = past.clock(start + i * LoadHistory.HOUR);
                cells[i] = past.countsAt(clock) ? hourOfWeek(clock / LoadHistory.HOUR) : -1;
            }
            Arrays.setAll(weights, i -> cells[i] < 0 ? 0 : 1);
            usual = weighed ? weigh(past, cells) : EVEN;
            before = new double[weights.length];
            for (int i = 1; i < weights.length; i++) {
                before[i] = before[i - 1] + LoadHistory.HOUR * weights[i - 1];
            }
        }

        BusyHours usual() {
            return usual;
        }

        double loadsADay() {
            return loadsADay;
        }

        /** In slots. */
        double between(int from, int to) {
            return upTo(to) - upTo(from);
        }

        private double upTo(int slot) {
            int hour = (slot - start) / LoadHistory.HOUR;
            return before[hour] + weights[hour] * ((slot - start) % LoadHistory.HOUR);
        }

        /** @param cells each hour's place in the week, or -1 on a day outside the calendar */
        private BusyHours weigh(LoadHistory past, int[] cells) {
            int[] loaded = new int[cells.length];
            for (int slot = past.first();
                    slot <= past.last();
                    slot = past.loads().next(slot + 1)) {
                loaded[(slot - start) / LoadHistory.HOUR]++;
            }
            double[] totals = new double[WEEK];
            int[] seen = new int[WEEK];
            for (int i = 0; i < cells.length; i++) {
                if (cells[i] >= 0) {
                    totals[cells[i]] += loaded[i];
                    seen[cells[i]]++;
                }
            }
            double all = Arrays.stream(totals).sum();
            loadsADay = all / past.days();
            // The rate in the hour in which an average load falls.
            double ordinary = IntStream.range(0, WEEK)
                            .mapToDouble(cell -> totals[cell] * totals[cell] / Math.max(1, seen[cell]))
                            .sum()
                    / Math.max(1, all);
            float[] usualWeights = new float[WEEK];
            for (int cell = 0; cell < WEEK; cell++) {
                usualWeights[cell] = totals[cell] == 0 ? 0 : (float) (totals[cell] / seen[cell] / ordinary);
            }
            for (int i = 0; i < cells.length; i++) {
                double others = cells[i] < 0 ? 0 : totals[cells[i]] - loaded[i];
                weights[i] = others == 0 ? 0 : others / (seen[cells[i]] - 1) / ordinary;
            }
            return new BusyHours(usualWeights);
        }
    }
}
