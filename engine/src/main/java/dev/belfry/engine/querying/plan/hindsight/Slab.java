package dev.belfry.engine.querying.plan.hindsight;

import dev.belfry.engine.querying.plan.measure.Merging;
import dev.belfry.rules.model.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One monitor's partial aggregates by key and bucket, over a stretch of history. It is filled first, and then read. */
final class Slab {
    private final List<String> functions;
    private final UnaryOperator<Key> shared;
    private final Map<Key, Lane> lanes = new LinkedHashMap<>();

    /**
     * @param functions the aggregate of each part
     * @param shared gives the instance of a key that earlier slabs have, which maps find much faster
     */
    Slab(List<String> functions, UnaryOperator<Key> shared) {
        this.functions = functions;
        this.shared = shared;
    }

    /** A key's cells must come in the order of their buckets. */
    void add(Key key, long bucket, @Nullable Object[] parts) {
        Lane lane = lanes.get(key);
        if (lane == null) {
            lane = new Lane();
            lanes.put(shared.apply(key), lane);
        }
        lane.add(bucket, parts);
    }

    /** Takes in the cells of the stretch that follows this one. */
    Slab append(Slab later) {
        later.lanes.forEach((key, lane) -> {
            for (int i = 0; i < lane.size; i++) {
                add(key, lane.buckets[i], lane.cell(i));
            }
        });
        return this;
    }

    Set<Key> keys() {
        return lanes.keySet();
    }

    long size() {
        return lanes.values().stream().mapToLong(lane -> lane.size).sum();
    }

    /** Gives each key's parts, merged over the buckets from one up to another. */
    void merged(long start, long end, BiConsumer<Key, @Nullable Object[]> each) {
        lanes.forEach((key, lane) -> {
            lane.first = lane.before(start, lane.first);
            lane.end = lane.before(end, lane.end);
            if (lane.first < lane.end) {
                each.accept(key, lane.merged());
            }
        });
    }

    /** Gives the parts of each key's last bucket before one. */
    void last(long end, BiConsumer<Key, @Nullable Object[]> each) {
        lanes.forEach((key, lane) -> {
            lane.end = lane.before(end, lane.end);
            if (lane.end > 0) {
                each.accept(key, lane.cell(lane.end - 1));
            }
        });
    }

    /** One key's cells, and the place of the last window among them. */
    private final class Lane {
        private final PackedValues values = new PackedValues();
        private long[] buckets = new long[1];
        private int size;
        private int first;
        private int end;

        /** For each cell from {@link #base} up to {@link #pivot}, the parts from it up to the pivot. */
        private final List<@Nullable Object[]> tails = new ArrayList<>();

        private int base;
        private int pivot;

        /** The parts from the pivot up to {@link #reached}. */
        private @Nullable Object[] head = {};

        private int reached;

        void add(long bucket, @Nullable Object[] parts) {
            if (size > 0 && buckets[size - 1] >= bucket) {
                throw new IllegalStateException("the database gave its buckets out of order");
            }
            if (size == buckets.length) {
                buckets = Arrays.copyOf(buckets, 2 * size);
            }
            buckets[size++] = bucket;
            for (Object part : parts) {
                values.add(part);
            }
        }

        @Nullable
        Object[] cell(int place) {
            @Nullable Object[] parts = new Object[functions.size()];
            for (int i = 0; i < parts.length; i++) {
                parts[i] = values.get(place * parts.length + i);
            }
            return parts;
        }

        /** How many cells come before a bucket. Windows move in small steps, so the search starts nearby. */
        int before(long bucket, int near) {
            int count = near;
            while (count > 0 && buckets[count - 1] >= bucket) {
                count--;
            }
            while (count < size && buckets[count] < bucket) {
                count++;
            }
            return count;
        }

        /** A window is a tail and a head around a pivot, so sliding it costs the same however long it is. */
        @Nullable
        Object[] merged() {
            if (first < base || first >= pivot || end < reached) {
                pivotAtEnd();
            }
            for (; reached < end; reached++) {
                head = sum(head, cell(reached));
            }
            return sum(tails.get(pivot - 1 - first), head);
        }

        private void pivotAtEnd() {
            base = first;
            pivot = end;
            reached = end;
            head = new Object[functions.size()];
            tails.clear();
            @Nullable Object[] tail = head;
            for (int i = end - 1; i >= first; i--) {
                tail = sum(cell(i), tail);
                tails.add(tail);
            }
        }

        private @Nullable Object[] sum(@Nullable Object[] some, @Nullable Object[] others) {
            @Nullable Object[] all = new Object[some.length];
            for (int i = 0; i < all.length; i++) {

                all[i] = Merging.merged(functions.get(i), some[i], others[i]);
            }
            return all;
        }
    }
}
