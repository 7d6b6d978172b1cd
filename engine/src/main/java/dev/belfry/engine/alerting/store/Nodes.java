package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.rules.model.Key;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** The running nodes of a cluster, and what each of them alone can see. A lone daemon stores none of this. */
public final class Nodes {
    // Looks are counted instead of seconds, so that an outage of the state does not make the other nodes seem gone.
    private static final int LOOKS_UNTIL_GONE = 6;

    /**
     * @param beat grows each time that the node is announced
     * @param rulesVersion a digest of its rules folder
     */
    public record Node(long beat, String rulesVersion, Map<Fault, Map<Key, Fault.Finding>> findings) {}

    private record Beat(String node, long number) {}

    private final String id = UUID.randomUUID().toString();
    private final State state;
    private final boolean shared;
    private final AtomicLong beat = new AtomicLong();
    private volatile String rulesVersion = "";
    private volatile Map<Fault, Map<Key, Fault.Finding>> findings = Map.of();
    private Map<Beat, Integer> timesSeen = Map.of();

    Nodes(State state, boolean shared) {
        this.state = state;
        this.shared = shared;
    }

    public void setRulesVersion(String version) {
        rulesVersion = version;
    }

    /** Tells the others that this node runs. Call it within a change of the state. */
    public void announce() {
        if (shared) {
            state.nodes().put(id, own());
        }
    }

    /**
     * Announces this node with what it finds wrong, and drops the nodes that have stopped doing so.
     *
     * @return whether it dropped any
     */
    public boolean look(Map<Fault, Map<Key, Fault.Finding>> found) {
        findings = found;
        Map<Beat, Integer> seen = new HashMap<>();
        if (shared) {
            state.change(handle -> {
                announce();
                state.nodes().all().forEach((other, node) -> {
                    var last = new Beat(other, node.beat());
                    int times = timesSeen.getOrDefault(last, 0) + 1;
                    seen.put(last, times);
                    if (times > LOOKS_UNTIL_GONE) {
                        state.nodes().remove(other);
                    }
                });
            });
        }
        timesSeen = seen;
        return seen.containsValue(LOOKS_UNTIL_GONE + 1);
    }

    public boolean anyHasRules(String version) {
        return all().stream().anyMatch(node -> node.rulesVersion().equals(version));
    }

    /** What any node finds wrong. Where several find the same key, every node picks the same wording. */
    public Map<Key, Fault.Finding> findings(Fault fault) {
        Map<Key, Fault.Finding> found = new LinkedHashMap<>();
        all().forEach(node -> node.findings().getOrDefault(fault, Map.of()).forEach(found::putIfAbsent));
        return found;
    }

    private Node own() {
        return new Node(beat.incrementAndGet(), rulesVersion, findings);
    }

    private Collection<Node> all() {
        return shared ? new TreeMap<>(state.nodes().committed()).values() : List.of(own());
    }
}
