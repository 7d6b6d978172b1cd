package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The keys that get a verdict: the expected ones, or else those that have rows now or had some lately.
 *
 * @param remembered for the next evaluation. It is the same map as before unless something in it changed
 * @param unlisted why any other key's alert is over
 */
public record WatchedKeys(Set<Key> keys, Map<Key, Instant> remembered, String unlisted) {
    public static final int MAX_KEYS = 100_000;

    /** Why the alert of a key is over once its monitor has no {@code by}. */
    public static final String NO_KEYS = "the monitor no longer has this key";

    /** Times are rounded up to this share of {@code forget_after}, so that the stored memory seldom changes. */
    private static final int STEPS = 24;

    /** @param present the keys that have rows now */
    public static Inquiry<WatchedKeys> of(EvaluationContext context, Set<Key> present) {
        Which which = context.which();
        if (which.by().isEmpty()) {
            return Inquiry.done(new WatchedKeys(Set.of(Key.EMPTY), Map.of(), NO_KEYS));
        }
        if (which.expect() != null) {
            return Inquiry.ask(new Need.Expected(context.monitor()))
                    .map(expected -> new WatchedKeys(expected, Map.of(), "the key is no longer expected"));
        }
        return stillFound(context, present).map(found -> discovered(context, present, found));
    }

    /**
     * After {@code where} was edited: of the keys that have an open alert and no rows now, those whose earlier rows
     * pass the new filter.
     */
    private static Inquiry<Map<Key, Instant>> stillFound(EvaluationContext context, Set<Key> present) {
        Map<Key, Instant> absent = new HashMap<>(context.memory().doubted());
        absent.keySet().removeIf(present::contains);
        if (absent.isEmpty() || context.which().time() == null) {
            return Inquiry.done(Map.of());
        }
        Instant start = Collections.min(absent.values())
                .minus(context.which().forgetAfter())
                .minus(Objects.requireNonNullElse(context.monitor().what().window(), Duration.ZERO));
        return Inquiry.ask(new Need.LastSeen(context.monitor(), new Span(start, context.at())))
                .map(seen -> {
                    absent.keySet().retainAll(seen.keySet());
                    return absent;
                });
    }

    private static WatchedKeys discovered(EvaluationContext context, Set<Key> present, Map<Key, Instant> found) {
        Which which = context.which();
        Map<Key, Instant> remembered = remember(context, present);
        if (!found.isEmpty()) {
            remembered = new LinkedHashMap<>(remembered);
            remembered.putAll(found);
        }
        requireFewEnough(remembered.size());
        String unlisted = "the key has had no rows for over " + Durations.format(which.forgetAfter())
                + ", and is no longer watched";
        return new WatchedKeys(remembered.keySet(), remembered, unlisted);
    }

    /** These keys, and then the others that are not among them. */
    public List<Key> and(Set<Key> others) {
        List<Key> all = new ArrayList<>(keys);
        for (Key key : others) {
            if (!keys.contains(key)) {
                all.add(key);
            }
        }
        return all;
    }

    public static void requireFewEnough(int keys) {
        if (keys > MAX_KEYS) {
            throw new IllegalArgumentException("`by` gives more than " + Numbers.format(BigDecimal.valueOf(MAX_KEYS))
                    + " keys, which is the limit; narrow `where`, or group by less");
        }
    }

    private static Map<Key, Instant> remember(EvaluationContext context, Set<Key> present) {
        Memory memory = context.memory();
        List<String> names = context.which().keyNames();
        Duration forgetAfter = context.which().forgetAfter();
        Instant oldest = context.at().minus(forgetAfter);
        long step = Math.max(1, forgetAfter.toSeconds() / STEPS);
        Instant now = Instant.ofEpochSecond(-Math.floorDiv(-context.at().getEpochSecond(), step) * step);

        Predicate<Map.Entry<Key, Instant>> stays =
                seen -> (!seen.getValue().isBefore(oldest) || memory.held().contains(seen.getKey()))
                        && seen.getKey().names().equals(names);
        Map<Key, Instant> before = memory.keys();
        if (present.stream().allMatch(key -> now.equals(before.get(key)))
                && before.entrySet().stream().allMatch(stays)
                && before.keySet().containsAll(memory.held())) {
            return before;
        }

        Map<Key, Instant> next = new LinkedHashMap<>();
        present.forEach(key -> next.put(key, now));
        before.entrySet().stream().filter(stays).forEach(seen -> next.putIfAbsent(seen.getKey(), seen.getValue()));
        for (Key key : memory.held()) {
            if (key.names().equals(names)) {
                next.putIfAbsent(key, oldest);
            }
        }
        return next.equals(before) ? before : next;
    }
}
