package dev.belfry.engine.alerting.daemon.chart;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * One key's points while they wait to be stored. As objects they would take most of the daemon's heap, so times and
 * values are packed into an array, which is large enough from the start for a usual wait.
 */
final class PackedPoints extends AbstractList<Point> {
    private static final int ROOM = 7;

    private final Map<Point, Point> shared;
    private long[] timesAndValues = new long[2 * ROOM];
    private Point[] rests = new Point[ROOM];
    private int size;

    /** @param shared points without their time and value, which are mostly equal between keys and runs */
    PackedPoints(Map<Point, Point> shared) {
        this.shared = shared;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Point get(int index) {
        double value = Double.longBitsToDouble(timesAndValues[2 * Objects.checkIndex(index, size) + 1]);
        return rests[index].with(timesAndValues[2 * index], Double.isNaN(value) ? null : value);
    }

    @Override
    public Point set(int index, Point point) {
        Point before = get(index);
        put(index, point);
        return before;
    }

    @Override
    public boolean add(Point point) {
        if (size == rests.length) {
            rests = Arrays.copyOf(rests, 2 * size);
            timesAndValues = Arrays.copyOf(timesAndValues, 4 * size);
        }
        put(size++, point);
        return true;
    }

    private void put(int index, Point point) {
        timesAndValues[2 * index] = point.at();
        timesAndValues[2 * index + 1] = Double.doubleToLongBits(Objects.requireNonNullElse(point.value(), Double.NaN));
        rests[index] = shared.computeIfAbsent(point.with(0, null), Function.identity());
    }
}
