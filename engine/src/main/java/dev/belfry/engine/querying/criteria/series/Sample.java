package dev.belfry.engine.querying.criteria.series;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Some numbers, without the NaNs that stand for unknown ones. Every statistic of none is NaN. */
public final class Sample {
    private final double[] numbers;
    private final int size;
    private boolean sorted;

    /** The numbers at the indexes from one, or from 0 if that is later, up to but not including the other. */
    public Sample(int from, int to, IntToDoubleFunction source) {
        numbers = new double[Math.max(0, to - Math.max(0, from))];
        int known = 0;
        for (int i = Math.max(0, from); i < to; i++) {
            double number = source.applyAsDouble(i);
            if (!Double.isNaN(number)) {
                numbers[known++] = number;
            }
        }
        size = known;
    }

    public int size() {
        return size;
    }

    public double median() {
        return (ranked((size - 1) / 2) + ranked(size / 2)) / 2;
    }

    /** The largest once the top quarter is left out. */
    public double upperQuartile() {
        return ranked(size - 1 - size / 4);
    }

    /** The smallest once the bottom quarter is left out. */
    public double lowerQuartile() {
        return ranked(size / 4);
    }

    public double mean() {
        double sum = 0;
        for (int i = 0; i < size; i++) {
            sum += numbers[i];
        }
        return sum / size;
    }

    public double min() {
        return -extreme(-1);
    }

    public double max() {
        return extreme(1);
    }

    /** Rank 0 is the smallest. */
    private double ranked(int rank) {
        if (!sorted) {
            Arrays.sort(numbers, 0, size);
            sorted = true;
        }
        return size == 0 ? Double.NaN : numbers[rank];
    }

    private double extreme(int sign) {
        double extreme = size == 0 ? Double.NaN : sign * numbers[0];
        for (int i = 1; i < size; i++) {
            extreme = Math.max(extreme, sign * numbers[i]);
        }
        return extreme;
    }
}
