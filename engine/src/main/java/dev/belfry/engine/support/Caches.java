package dev.belfry.engine.support;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.concurrent.ConcurrentMap;

/** Maps that forget, so that what is kept for a monitor goes when the monitor does. */
public final class Caches {
    private static final Duration UNUSED = Duration.ofDays(2);

    private Caches() {}

    /** Drops an entry that nobody has used for two days. */
    public static <K, V> ConcurrentMap<K, V> whileUsed() {
        return Caffeine.newBuilder()
                .expireAfterAccess(UNUSED)
                .executor(Runnable::run)
                .<K, V>build()
                .asMap();
    }

    public static <K, V> ConcurrentMap<K, V> atMost(int entries) {
        return Caffeine.newBuilder()
                .maximumSize(entries)
                .executor(Runnable::run)
                .<K, V>build()
                .asMap();
    }

    /** Compares keys by identity, and drops an entry once nothing else refers to its key. A value must not. */
    public static <K, V> ConcurrentMap<K, V> whileKeyLives() {
        return Caffeine.newBuilder()
                .weakKeys()
                .executor(Runnable::run)
                .<K, V>build()
                .asMap();
    }
}
