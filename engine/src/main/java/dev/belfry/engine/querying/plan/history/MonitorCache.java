package dev.belfry.engine.querying.plan.history;

import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One reading for each monitor, until the monitor changes or memory runs short. */
final class MonitorCache<T> {
    private record Entry<T>(Monitor monitor, T reading) {}

    private final Map<MonitorId, SoftReference<Entry<T>>> entries = new ConcurrentHashMap<>();

    @Nullable
    T get(Monitor monitor) {
        SoftReference<Entry<T>> reference = entries.get(monitor.id());
        Entry<T> entry = reference == null ? null : reference.get();
        return entry != null && entry.monitor().equals(monitor) ? entry.reading() : null;
    }

    T put(Monitor monitor, T reading) {
        entries.put(monitor.id(), new SoftReference<>(new Entry<>(monitor, reading)));
        return reading;
    }
}
