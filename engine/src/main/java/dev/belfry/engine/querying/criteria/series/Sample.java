package dev.belfry.engine.querying.criteria.series;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Some numbers in order, without the NaNs that stand for unknown ones. Every statistic of none is NaN. */
public final class Sample {
    private final double[] sorted;
    private final int size;

    /** The numbers at the indexes from one, or from 0 if that is later, up to but not including the other. */
    public Sample(int from, int to, IntToDoubleFunction numbers) {
        sorted = new double[Math.max(0, to - Math.max(0, from))];
        int known = 0;
        for (int i = Math.max(0, from); i < to; i++) {
            double number = numbers.applyAsDouble(i);
            if (!Double.isNaN(number)) {
                sorted[known++] = number;
            }
        }
        size = known;
        Arrays.sort(sorted, 0, size);
    }

    public int size() {
        return size;
    }

    public double median() {
        return size == 0 ? Double.NaN : (sorted[(size - 1) / 2] + sorted[size / 2]) / 2;
    }

    /** The largest once the top quarter is left out. */
    public double upperQuartile() {
        return size == 0 ? Double.NaN : sorted[size - 1 - size / 4];
    }

    public double mean() {
        return Arrays.stream(sorted, 0, size).sum() / size;
    }

    public double min() {
        return size == 0 ? Double.NaN : sorted[0];
    }

    public double max() {
        return size == 0 ? Double.NaN : sorted[size - 1];
    }
}
