package dev.belfry.rules.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What one alert is about, such as {@code tenant=acme}. NULL is a value like any other. */
public final class Key {
    public static final Key EMPTY = new Key(List.of(), List.of());

    private final List<String> names;
    private final @Nullable String[] values;
    private final int hash;

    public Key(List<String> names, List<@Nullable String> values) {
        if (names.size() != values.size()) {
            throw new IllegalArgumentException("a key needs one value for each of " + names);
        }
        this.names = List.copyOf(names);
        this.values = values.toArray(new String[names.size()]);
        this.hash = 31 * this.names.hashCode() + Arrays.hashCode(this.values);
    }

    public static Key of(String name, @Nullable String value) {
        return new Key(List.of(name), Collections.singletonList(value));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Key of(Map<String, ? extends @Nullable String> parts) {
        return new Key(new ArrayList<>(parts.keySet()), new ArrayList<>(parts.values()));
    }

    public List<String> names() {
        return names;
    }

    public List<@Nullable String> values() {
        return Collections.unmodifiableList(Arrays.asList(values));
    }

    public boolean isEmpty() {
        return names.isEmpty();
    }

    @JsonValue
    public Map<String, @Nullable String> asMap() {
        Map<String, @Nullable String> parts = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            parts.put(names.get(i), values[i]);
        }
        return parts;
    }

    /** This key's parts, then those of the other. */
    public Key with(Key other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Map<String, @Nullable String> parts = asMap();
        parts.putAll(other.asMap());
        return of(parts);
    }

    /** Whether every name that both keys have, in any letter case, has the same value in both. */
    public boolean agreesWith(Key other) {
        for (int i = 0; i < names.size(); i++) {
            int there = other.indexOf(names.get(i));
            if (there >= 0 && !sameValue(values[i], other.values[there])) {
                return false;
            }
        }
        return true;
    }

    /** Whether this key has every part of the other. */
    public boolean includes(Key other) {
        return other.names.stream().allMatch(name -> indexOf(name) >= 0) && agreesWith(other);
    }

    /** People see and type NULL as text. */
    private static boolean sameValue(@Nullable String one, @Nullable String other) {
        return Objects.equals(one, other) || ((one == null || other == null) && meansNull(one) && meansNull(other));
    }

    public static boolean meansNull(@Nullable String value) {
        return value == null || value.equalsIgnoreCase("null");
    }

    /** The same parts in this order; itself if these are not its names. */
    public Key inOrder(List<String> order) {
        if (names.equals(order)
                || order.size() != names.size()
                || !order.stream().allMatch(name -> indexOf(name) >= 0)) {
            return this;
        }
        return new Key(
                order,
                order.stream()
                        .<@Nullable String>map(name -> values[indexOf(name)])
                        .toList());
    }

    private int indexOf(String name) {
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i).equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key
                && hash == key.hash
                && Arrays.equals(values, key.values)
                && Objects.equals(names, key.names);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ");
        asMap().forEach((name, value) -> text.add(name + "=" + Objects.requireNonNullElse(value, "NULL")));
        return text.toString();
    }
}
