package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.series.Sample;
import java.util.function.IntToDoubleFunction;

/** The Theil-Sen line through a series: the median of the slopes between its points, which outliers do not move. */
record TheilSenLine(double intercept, double slope) {
    /** Pairs grow with the square of the points, so longer series are first cut into this many medians. */
    private static final int MOST_POINTS = 100;

    /** @param xs at least two, rising */
    static TheilSenLine through(int[] xs, IntToDoubleFunction series) {
        int points = Math.min(xs.length, MOST_POINTS);
        double[] x = new double[points];
        double[] y = new double[points];
        for (int point = 0; point < points; point++) {
            int from = point * xs.length / points;
            int to = (point + 1) * xs.length / points;
            x[point] = new Sample(from, to, i -> xs[i]).median();
            y[point] = new Sample(from, to, i -> series.applyAsDouble(xs[i])).median();
        }
        Sample slopes = new Sample(0, points * points, pair -> {
            int a = pair / points;
            int b = pair % points;
            return a < b ? (y[b] - y[a]) / (x[b] - x[a]) : Double.NaN;
        });
        double slope = slopes.median();
        return new TheilSenLine(new Sample(0, points, i -> y[i] - slope * x[i]).median(), slope);
    }

    double at(int x) {
        return intercept + slope * x;
    }
}
