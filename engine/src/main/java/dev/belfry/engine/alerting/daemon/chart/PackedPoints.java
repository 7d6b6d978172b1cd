package dev.belfry.engine.alerting.daemon.chart;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * One key's points while they wait to be stored. As objects they would outweigh all else in the daemon, and pile up for
 * as long as the wait lasts. Here they have their room from the start.
 */
final class PackedPoints extends AbstractList<Point> {
    private static final int ROOM = 7;

    private final Map<Point, Point> shared;
    private long[] timesAndValues = new long[2 * ROOM];
    private Point[] rests = new Point[ROOM];
    private int size;

    /** @param shared all but the time and the value is mostly the same, from key to key and from run to run */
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
