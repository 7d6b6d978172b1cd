package dev.belfry.engine.querying.criteria.anomaly;

/** The numbers from low to high, both included. */
public record Range(double low, double high) {
    static final Range ANY = new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    static Range around(double middle, double reach) {
        return new Range(middle - reach, middle + reach);
    }

    boolean excludes(double number) {
        return number < low || number > high;
    }

    Range within(Range other) {
        return new Range(Math.max(low, other.low), Math.min(high, other.high));
    }

    Range including(Range other) {
        return new Range(Math.min(low, other.low), Math.max(high, other.high));
    }
}
