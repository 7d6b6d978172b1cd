package dev.belfry.engine.support;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Ways to divide a list, keeping its order. */
public final class Lists {
    private Lists() {}

    public static <T> List<List<T>> chunks(List<T> items, int size) {
        List<List<T>> chunks = new ArrayList<>();
        for (int start = 0; start < items.size(); start += size) {
            chunks.add(items.subList(start, Math.min(items.size(), start + size)));
        }
        return chunks;
    }

    public static <T> List<List<T>> halves(List<T> items) {
        return chunks(items, (items.size() + 1) / 2);
    }

    public static <T, K> Map<K, List<T>> grouped(Collection<T> items, Function<T, K> key) {
        return items.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    /** A view that works each item out when it is asked for, and so takes no memory. */
    public static <T, R> List<R> mapped(List<T> items, Function<T, R> change) {
        return new AbstractList<>() {
            @Override
            public R get(int index) {
                return change.apply(items.get(index));
            }

            @Override
            public int size() {
                return items.size();
            }
        };
    }

    /** The place of an item, which is added if it is new. */
    public static <T> int place(List<T> items, T item) {
        if (!items.contains(item)) {
            items.add(item);
        }
        return items.indexOf(item);
    }
}
