package dev.belfry.engine.alerting.store;

import dev.belfry.engine.querying.criteria.series.SeriesStore.Point;
import dev.belfry.rules.model.Key;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One key's points as they are stored: the seconds from each to the next, and then the values, all deflated. Steady
 * steps and repeated values then take next to no room.
 */
final class PackedSeries {
    private static final int POINT_BYTES = Long.BYTES + Double.BYTES;

    private PackedSeries() {}

    /** The stored points, if any, with these added or in their place. */
    static byte[] merge(byte @Nullable [] stored, List<Point> added) {
        SortedMap<Long, Double> values = new TreeMap<>();
        for (List<Point> points : List.of(stored == null ? List.<Point>of() : unpack(Key.EMPTY, stored), added)) {
            points.forEach(point -> values.put(point.at().getEpochSecond(), point.value()));
        }
        ByteBuffer plain = ByteBuffer.allocate(values.size() * POINT_BYTES);
        long previous = 0;
        for (long second : values.keySet()) {
            plain.putLong(second - previous);
            previous = second;
        }
        values.values().forEach(plain::putDouble);
        return Deflated.pack(plain.array());
    }

    static List<Point> unpack(Key key, byte[] packed) {
        ByteBuffer plain = ByteBuffer.wrap(Deflated.unpack(packed));
        int size = plain.capacity() / POINT_BYTES;
        List<Point> points = new ArrayList<>(size);
        long second = 0;
        for (int i = 0; i < size; i++) {
            second += plain.getLong();
            double value = plain.getDouble(size * Long.BYTES + i * Double.BYTES);
            points.add(new Point(key, Instant.ofEpochSecond(second), value));
        }
        return points;
    }
}
