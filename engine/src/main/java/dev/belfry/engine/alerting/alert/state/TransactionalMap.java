package dev.belfry.engine.alerting.alert.state;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A map whose changes others see only once they are committed. One thread changes it at a time; any may read. */
public final class TransactionalMap<K, V> {
    private final Map<K, V> committed = new ConcurrentHashMap<>();
    private final Map<K, Optional<V>> draft = new LinkedHashMap<>();

    private final AtomicLong version = new AtomicLong();

    /** Grows with each commit that changes something. */
    public long version() {
        return version.get();
    }

    public Map<K, V> committed() {
        return Collections.unmodifiableMap(committed);
    }

    /** The changes since the last commit. An empty value is a removal. */
    public Map<K, Optional<V>> draft() {
        return Collections.unmodifiableMap(draft);
    }

    public @Nullable V get(K key) {
        Optional<V> changed = draft.get(key);
        return changed == null ? committed.get(key) : changed.orElse(null);
    }

    /** A copy of everything, changes included. */
    public Map<K, V> all() {
        Map<K, V> all = new HashMap<>(committed);
        applyDraft(all);
        return all;
    }

    public void put(K key, V value) {
        if (!value.equals(get(key))) {
            draft.put(key, Optional.of(value));
        }
    }

    public void remove(K key) {
        if (get(key) != null) {
            draft.put(key, Optional.empty());
        }
    }

    public void commit() {
        if (!draft.isEmpty()) {
            applyDraft(committed);
            draft.clear();
            version.incrementAndGet();
        }
    }

    public void rollback() {
        draft.clear();
    }

    private void applyDraft(Map<K, V> target) {
        draft.forEach((key, value) -> value.ifPresentOrElse(v -> target.put(key, v), () -> target.remove(key)));
    }
}
