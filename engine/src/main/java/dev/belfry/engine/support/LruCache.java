package dev.belfry.engine.support;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A thread-safe map that keeps only the entries that were used last. */
public final class LruCache<K, V> {
    private static final int CAPACITY = 50_000;

    private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);

    public synchronized @Nullable V get(K key) {
        return entries.get(key);
    }

    public synchronized V get(K key, Function<K, V> make) {
        V value = entries.get(key);
        if (value == null) {
            value = make.apply(key);
            put(key, value);
        }
        return value;
    }

    public synchronized void put(K key, V value) {
        entries.put(key, value);
        if (entries.size() > CAPACITY) {
            entries.remove(entries.keySet().iterator().next());
        }
    }

    public synchronized void remove(K key) {
        entries.remove(key);
    }
}
