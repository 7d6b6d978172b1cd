package dev.belfry.engine.querying.lineage;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.TablesRead;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One source's graph, and where its monitors lie in it. */
public final class Lineage {
    private final Syntax syntax;
    private final Graph graph;
    private final Map<Which.From, Optional<Graph.Node>> tables = new ConcurrentHashMap<>();

    public Lineage(Syntax syntax, Graph graph) {
        this.syntax = syntax;
        this.graph = graph;
    }

    /**
     * Reads it afresh, for a command. A manifest alone needs no connection.
     *
     * @throws IllegalArgumentException or a {@code SourceException}, with the cause
     */
    public static Lineage read(SourceConfig config, Source source, Instant now) {
        List<EdgeOrigin> origins = EdgeOrigin.of(config.lineage());
        return new Lineage(
                config.syntax(),
                new Graph(
                        origins.equals(List.of(EdgeOrigin.DBT)) ? Graph.UNKNOWN : EdgeOrigin.namespace(source),
                        origins.stream()
                                .map(origin -> origin.read(config.lineage(), source, Edges.NONE, now))
                                .toList()));
    }

    /** For the sources that are configured to have lineage. */
    public static Map<String, Lineage> bySource(Config config, Map<String, KnownLineage> known) {
        Map<String, Lineage> all = new HashMap<>();
        known.forEach((name, edges) -> {
            SourceConfig source = config.sources().get(name);
            if (source != null && !EdgeOrigin.of(source.lineage()).isEmpty()) {
                all.put(name, new Lineage(source.syntax(), edges.graph(EdgeOrigin.of(source.lineage()))));
            }
        });
        return all;
    }

    public Graph graph() {
        return graph;
    }

    /** The one table that a monitor reads: its {@code table}, or the only one that its {@code query} names. */
    public Optional<Graph.Node> tableOf(Monitor monitor) {
        if (monitor.what().readsCatalog()) {
            return Optional.empty();
        }
        return tables.computeIfAbsent(monitor.which().from(), from -> {
            List<TableId> read = from instanceof Which.Table
                    ? List.of(Names.tableId(syntax, from.sql()))
                    : TablesRead.by(syntax, from.sql());
            return read.size() == 1 ? graph.find(read.get(0)) : Optional.empty();
        });
    }

    /** The table that one key of a monitor is about. */
    public Optional<Graph.Node> tableOf(Monitor monitor, Key key) {
        String watched = monitor.what().readsCatalog() ? key.asMap().get(TableId.KEY) : null;
        return watched == null ? tableOf(monitor) : graph.find(TableId.parse(watched));
    }
}
