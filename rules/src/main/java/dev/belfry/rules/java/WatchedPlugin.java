package dev.belfry.rules.java;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Nothing can stop a plugin that hangs: its statement fails at the source's timeout, and its thread never ends. So the
 * plugin is not called while an earlier call is overdue. That saves further threads, and lets the other monitors of its
 * statement finish.
 */
final class WatchedPlugin implements RowPredicate {
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private final String name;
    private final RowPredicate plugin;
    private final InstantSource clock;
    private final Map<Thread, Long> dueMillis = new ConcurrentHashMap<>();

    WatchedPlugin(String name, RowPredicate plugin, InstantSource clock) {
        this.name = name;
        this.plugin = plugin;
        this.clock = clock;
    }

    @Override
    public boolean test(Row row, Instant now) {
        long started = clock.millis();
        for (long due : dueMillis.values()) {
            if (due < started) {
                throw new PredicateException(name + " has been stuck on one row for over " + PATIENCE.toSeconds()
                        + "s, and is not called until that ends; correct it, and restart Belfry");
            }
        }
        dueMillis.put(Thread.currentThread(), started + PATIENCE.toMillis());
        try {
            return plugin.test(row, now);
        } finally {
            dueMillis.remove(Thread.currentThread());
        }
    }
}
