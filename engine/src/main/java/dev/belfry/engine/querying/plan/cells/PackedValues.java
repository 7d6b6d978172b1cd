package dev.belfry.engine.querying.plan.cells;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A growing list of a database's values, with the common kinds packed into longs. As objects, a long history would be
 * copied at every collection, and miss the processor's cache at every read.
 */
final class PackedValues {
    private static final int DIGITS_IN_A_LONG = 18;
    private static final long NANOS = 1_000_000_000;
    private static final long MOST_SECONDS = Long.MAX_VALUE / NANOS - 1;

    private static final byte INTEGER = 0;
    private static final byte DOUBLE = 1;
    private static final byte INSTANT = 2;
    private static final byte OTHER = 3;

    /** A decimal's kind is this plus its scale. */
    private static final byte DECIMAL = 4;

    private static final int LARGEST_SCALE = 100;

    private final List<@Nullable Object> others = new ArrayList<>();
    private byte[] kinds;
    private long[] bits;
    private int size;

    PackedValues(int capacity) {
        kinds = new byte[Math.max(1, capacity)];
        bits = new long[kinds.length];
    }

    void copy(PackedValues source, int from, int count) {
        for (int place = from; place < from + count; place++) {
            if (source.kinds[place] == OTHER) {
                add(source.get(place));
            } else {
                add(source.kinds[place], source.bits[place]);
            }
        }
    }

    boolean isSameAs(PackedValues other) {
        return Arrays.equals(kinds, 0, size, other.kinds, 0, other.size)
                && Arrays.equals(bits, 0, size, other.bits, 0, other.size)
                && others.equals(other.others);
    }

    void add(@Nullable Object value) {
        if (value instanceof BigDecimal number && number.scale() == 0 && number.precision() <= DIGITS_IN_A_LONG) {
            add(INTEGER, number.longValue());
        } else if (value instanceof BigDecimal number
                && number.scale() > 0
                && number.scale() <= LARGEST_SCALE
                && number.unscaledValue().bitLength() < Long.SIZE) {
            add((byte) (DECIMAL + number.scale()), number.unscaledValue().longValue());
        } else if (value instanceof Double number) {
            add(DOUBLE, Double.doubleToRawLongBits(number));
        } else if (value instanceof Instant time && Math.abs(time.getEpochSecond()) <= MOST_SECONDS) {
            add(INSTANT, time.getEpochSecond() * NANOS + time.getNano());
        } else {
            add(OTHER, others.size());
            others.add(value);
        }
    }

    @Nullable
    Object get(int place) {
        long packed = bits[place];
        return switch (kinds[place]) {
            case INTEGER -> BigDecimal.valueOf(packed);
            case DOUBLE -> Double.longBitsToDouble(packed);
            case INSTANT -> Instant.ofEpochSecond(0, packed);
            case OTHER -> others.get((int) packed);
            default -> BigDecimal.valueOf(packed, kinds[place] - DECIMAL);
        };
    }

    private void add(byte kind, long packed) {
        if (size == bits.length) {
            kinds = Arrays.copyOf(kinds, 2 * size);
            bits = Arrays.copyOf(bits, 2 * size);
        }
        kinds[size] = kind;
        bits[size++] = packed;
    }
}
