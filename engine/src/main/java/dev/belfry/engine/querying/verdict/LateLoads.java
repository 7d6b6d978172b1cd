package dev.belfry.engine.querying.verdict;

import dev.belfry.rules.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What {@code freshness: learned} remembers of rows that became visible long after their time. In both maps, {@link
 * Key#EMPTY} stands for the table as a whole.
 *
 * @param overdue the time of the newest row of each key that is overdue by its rhythm alone
 * @param delays the longest recent delays of each key, the oldest first
 */
public record LateLoads(Map<Key, Instant> overdue, Map<Key, List<Delay>> delays) {
    /** @param length how long after its time and {@code lag} the oldest row of a batch was first seen */
    public record Delay(Instant seenAt, Duration length) {}
}
