package dev.belfry.engine.querying.lineage;

import dev.belfry.engine.querying.source.catalog.Namespace;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the daemon stores of one source's lineage, so that a restart or a failed read loses none of it. */
public record KnownLineage(Namespace namespace, Map<EdgeOrigin, Reading> readings) {
    public static final KnownLineage NONE = new KnownLineage(Graph.UNKNOWN, Map.of());

    /** @param trouble why the latest read was not taken */
    public record Reading(Edges lastGood, @Nullable String trouble) {}

    public Edges lastGood(EdgeOrigin origin) {
        Reading reading = readings.get(origin);
        return reading == null ? Edges.NONE : reading.lastGood();
    }

    public KnownLineage with(EdgeOrigin origin, Reading reading) {
        Map<EdgeOrigin, Reading> next = new TreeMap<>(readings);
        next.put(origin, reading);
        return new KnownLineage(namespace, next);
    }

    /** From the origins that are still configured. */
    public Graph graph(Collection<EdgeOrigin> origins) {
        return new Graph(namespace, origins.stream().map(this::lastGood).toList());
    }
}
