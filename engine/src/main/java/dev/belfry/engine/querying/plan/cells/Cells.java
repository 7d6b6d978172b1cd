package dev.belfry.engine.querying.plan.cells;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.rules.model.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An aggregation's values for each key and bucket that has rows. Keys are numbered from 0, and each key's cells follow
 * each other in time order. It never changes, so evaluations can share it.
 */
public final class Cells {

    private record View(Object name, Object value) {}

    private final List<Key> keys;
    private final int[] firsts;
    private final long[] starts;
    private final PackedValues values;
    private final int width;
    private final List<Column> columns;
    private volatile @Nullable View view;

    private Cells(List<Key> keys, int[] firsts, long[] starts, PackedValues values, int width, List<Column> columns) {
        this.keys = keys;
        this.firsts = firsts;
        this.starts = starts;
        this.values = values;
        this.width = width;
        this.columns = columns;
    }

    /** A new empty one each time, since each caches its own {@link #view}. */
    public static Cells none() {
        return new Builder(0).build(bucket -> 0, List.of());
    }

    public List<Key> keys() {
        return keys;
    }

    /** The types in which the database gave the values. */
    public List<Column> columns() {
        return columns;
    }

    public int size() {
        return firsts[keys.size()];
    }

    /** The number of a key's first cell. Its last is the one before the next key's first. */
    public int first(int key) {
        return firsts[key];
    }

    /** The number of a key's first cell that does not start before a time. */
    public int firstFrom(int key, long micros) {
        int found = Arrays.binarySearch(starts, firsts[key], firsts[key + 1], micros);
        return found >= 0 ? found : -found - 1;
    }

    /** In microseconds since the epoch. */
    public long start(int cell) {
        return starts[cell];
    }

    public @Nullable Object value(int cell, int measure) {
        return values.get(cell * width + measure);
    }

    public @Nullable Object[] values(int cell) {
        @Nullable Object[] all = new Object[width];
        Arrays.setAll(all, measure -> value(cell, measure));
        return all;
    }

    /** Gives the number of each cell, with its key. */
    public void forEach(ObjIntConsumer<Key> each) {
        for (int key = 0; key < keys.size(); key++) {
            for (int cell = firsts[key]; cell < firsts[key + 1]; cell++) {
                each.accept(keys.get(key), cell);
            }
        }
    }

    /** Caches one result that is derived from these cells. Asking under another name replaces it. */
    @SuppressWarnings("unchecked") // equal names stand for the same kind of view
    public <T> T view(Object name, Supplier<T> make) {
        View kept = view;
        if (kept == null || !kept.name().equals(name)) {
            kept = new View(name, Objects.requireNonNull(make.get()));
            view = kept;
        }
        return (T) kept.value();
    }

    /**
     * The selected cells of these, together with all the fresh ones. It returns this same object if nothing changed,
     * which keeps its {@link #view}.
     */
    public Cells replaced(Selection keeps, Cells fresh) {
        if (keys.isEmpty()) {
            return fresh;
        }
        Map<Key, Integer> others = new LinkedHashMap<>();
        fresh.keys.forEach(key -> others.put(key, others.size()));
        Splice all = new Splice(size() + fresh.size(), keys.size() + others.size(), width);
        for (int key = 0; key < keys.size(); key++) {
            Integer other = others.remove(keys.get(key));
            int next = other == null ? 0 : fresh.firsts[other];
            int end = other == null ? 0 : fresh.firsts[other + 1];
            for (int cell = firsts[key]; cell < firsts[key + 1]; cell++) {
                if (keeps.test(starts[cell], cell + 1 < firsts[key + 1] ? starts[cell + 1] : Long.MAX_VALUE)) {
                    next = all.copy(fresh, next, end, starts[cell]);
                    all.copy(this, cell, cell + 1, Long.MAX_VALUE);
                }
            }
            all.copy(fresh, next, end, Long.MAX_VALUE);
            all.endKey(keys.get(key));
        }
        others.forEach((key, other) -> {
            all.copy(fresh, fresh.firsts[other], fresh.firsts[other + 1], Long.MAX_VALUE);
            all.endKey(key);
        });
        boolean same = all.keys.equals(keys)
                && Arrays.equals(all.firsts, 0, keys.size() + 1, firsts, 0, keys.size() + 1)
                && Arrays.equals(all.starts, 0, size(), starts, 0, size())
                && all.values.isSameAs(values);
        return same ? this : new Cells(all.keys, all.firsts, all.starts, all.values, width, columns);
    }

    public interface Selection {
        /** @param next where the key's next cell starts; the greatest long if it has none */
        boolean test(long start, long next);
    }

    /** Cells that are copied in their final order. */
    private static final class Splice {
        final List<Key> keys = new ArrayList<>();
        final int[] firsts;
        final long[] starts;
        final PackedValues values;
        int size;

        Splice(int cells, int keys, int width) {
            this.firsts = new int[keys + 1];
            this.starts = new long[cells];
            this.values = new PackedValues(cells * width);
        }

        /** Copies the cells in a range that start before a time, and returns the number of the first one not copied. */
        int copy(Cells source, int from, int to, long before) {
            int cell = from;
            for (; cell < to && source.starts[cell] < before; cell++) {
                starts[size++] = source.starts[cell];
                values.copy(source.values, cell * source.width, source.width);
            }
            return cell;
        }

        void endKey(Key key) {
            if (size > firsts[keys.size()]) {
                keys.add(key);
                firsts[keys.size()] = size;
            }
        }
    }

    /** Takes cells in any order. */
    public static final class Builder {
        private static final int PLACE_BITS = 24;

        private final int width;
        private final Map<Key, Integer> keys = new LinkedHashMap<>();
        private final PackedValues values;
        private final Consumer<Key> newKey;
        private int[] owners = new int[4];
        private long[] buckets = new long[4];
        private int size;

        public Builder(int width) {
            this(width, key -> {});
        }

        /** @param newKey hears of each key once, and may refuse it by throwing */
        public Builder(int width, Consumer<Key> newKey) {
            this.width = width;
            this.newKey = newKey;
            this.values = new PackedValues(owners.length * width);
        }

        public void add(Key key, long bucket, IntFunction<@Nullable Object> measures) {
            if (size == owners.length) {
                owners = Arrays.copyOf(owners, 2 * size);
                buckets = Arrays.copyOf(buckets, 2 * size);
            }
            owners[size] = keys.computeIfAbsent(key, first -> {
                newKey.accept(first);
                return keys.size();
            });
            buckets[size++] = bucket;
            for (int measure = 0; measure < width; measure++) {
                values.add(measures.apply(measure));
            }
        }

        public Cells build(LongUnaryOperator start, List<Column> columns) {
            int[] firsts = new int[keys.size() + 1];
            long least = Long.MAX_VALUE;
            for (int i = 0; i < size; i++) {
                firsts[owners[i] + 1]++;
                least = Math.min(least, buckets[i]);
            }
            for (int key = 0; key < keys.size(); key++) {
                firsts[key + 1] += firsts[key];
            }
            // A cell's bucket and its index are packed into one long, so that sorting needs no objects.
            long[] order = new long[size];
            int[] next = firsts.clone();
            for (int i = 0; i < size; i++) {
                order[next[owners[i]]++] = (buckets[i] - least) << PLACE_BITS | i;
            }
            long[] starts = new long[size];
            PackedValues sorted = new PackedValues(size * width);
            for (int key = 0; key < keys.size(); key++) {
                Arrays.sort(order, firsts[key], firsts[key + 1]);
                for (int cell = firsts[key]; cell < firsts[key + 1]; cell++) {
                    int place = (int) (order[cell] & ((1 << PLACE_BITS) - 1));
                    starts[cell] = start.applyAsLong(least + (order[cell] >> PLACE_BITS));
                    if (cell > firsts[key] && starts[cell] == starts[cell - 1]) {
                        throw new IllegalStateException(
                                "two groups have the same key as text; make `by` tell them apart");
                    }
                    sorted.copy(values, place * width, width);
                }
            }
            return new Cells(List.copyOf(keys.keySet()), firsts, starts, sorted, width, columns);
        }
    }
}
