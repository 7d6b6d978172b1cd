package dev.belfry.engine.alerting.daemon.sharing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Keeps one team's statements, and all slow ones together, from taking every connection of a source. */
public final class ConnectionShares {
    private record Share(String source, String name) {}

    private final ToIntFunction<String> connections;
    private final Map<Share, Semaphore> shares = new ConcurrentHashMap<>();

    public ConnectionShares(ToIntFunction<String> connections) {
        this.connections = connections;
    }

    /** Waits until the statement of these teams may run, and runs it. */
    <T> T within(String source, Set<String> teams, boolean slow, Supplier<T> statement) {
        int half = Math.max(1, connections.applyAsInt(source) / 2);
        String team = teams.size() == 1 ? teams.iterator().next() : null;
        // Always taken in this order, so that no two statements wait for each other.
        List<Semaphore> needed = new ArrayList<>();
        if (slow && team != null) {
            needed.add(share(source, "slow of " + team, Math.max(1, half / 2)));
        }
        if (slow) {
            needed.add(share(source, "slow", half));
        }
        if (team != null) {
            needed.add(share(source, "all of " + team, half));
        }
        needed.forEach(Semaphore::acquireUninterruptibly);
        try {
            return statement.get();
        } finally {
            needed.forEach(Semaphore::release);
        }
    }

    private Semaphore share(String source, String name, int size) {
        return shares.computeIfAbsent(new Share(source, name), unused -> new Semaphore(size, true));
    }
}
