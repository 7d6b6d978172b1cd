package dev.belfry.engine.alerting.alert.step;

import dev.belfry.rules.model.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the items whose keys agree with a given key on every name that they share. */
public final class KeyIndex<T> {
    private final Map<Set<String>, Map<Map<String, @Nullable String>, List<T>>> bySharedNames = new HashMap<>();

    /** @param probe has the names of the keys that will be looked up */
    public KeyIndex(List<T> items, Function<T, Key> keyOf, Key probe) {
        Set<String> names = folded(probe).keySet();
        for (T item : items) {
            Map<String, @Nullable String> shared = folded(keyOf.apply(item));
            shared.keySet().retainAll(names);
            bySharedNames
                    .computeIfAbsent(shared.keySet(), unused -> new HashMap<>())
                    .computeIfAbsent(shared, unused -> new ArrayList<>())
                    .add(item);
        }
    }

    public Stream<T> agreeingWith(Key key) {
        return bySharedNames.entrySet().stream().flatMap(group -> {
            Map<String, @Nullable String> shared = folded(key);
            shared.keySet().retainAll(group.getKey());
            return group.getValue().getOrDefault(shared, List.of()).stream();
        });
    }

    private static Map<String, @Nullable String> folded(Key key) {
        Map<String, @Nullable String> parts = new HashMap<>();
        key.asMap()
                .forEach(
                        (name, value) -> parts.put(name.toLowerCase(Locale.ROOT), Key.meansNull(value) ? null : value));
        return parts;
    }
}
