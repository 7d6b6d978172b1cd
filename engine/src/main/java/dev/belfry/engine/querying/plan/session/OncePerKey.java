package dev.belfry.engine.querying.plan.session;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Does each piece of work once, and gives all who ask its result or its failure. */
final class OncePerKey<K, V> {
    private final Map<K, Supplier<V>> outcomes = new HashMap<>();

    synchronized V get(K key, Function<K, V> work) {
        return outcomes.computeIfAbsent(key, unused -> attempt(key, work)).get();
    }

    private Supplier<V> attempt(K key, Function<K, V> work) {
        try {
            V value = work.apply(key);
            return () -> value;
        } catch (RuntimeException e) {
            return () -> {
                throw e;
            };
        }
    }
}
