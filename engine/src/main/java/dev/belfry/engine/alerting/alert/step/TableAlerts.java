package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.querying.lineage.Ancestry;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.rules.criteria.Watch;
import dev.belfry.rules.model.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some alerts of one source, by the table that each is about. */
public final class TableAlerts {
    private final Graph graph;
    private final Map<Graph.Node, List<Alert>> byTable = new HashMap<>();
    private final Map<List<String>, Map<Graph.Node, KeyIndex<Alert>>> byKey = new HashMap<>();
    private @Nullable Ancestry ancestry;

    public TableAlerts(Graph graph, MonitorIndex monitors, Stream<Alert> alerts) {
        this.graph = graph;
        alerts.forEach(alert -> monitors.tableOf(alert)
                .ifPresent(table -> byTable.computeIfAbsent(table, unused -> new ArrayList<>(1))
                        .add(alert)));
    }

    public boolean has(Graph.Node table) {
        return byTable.containsKey(table);
    }

    /** The furthest upstream first. */
    public Stream<Graph.Node> tablesUpstreamOf(Graph.Node table) {
        return ancestry().markedUpstreamOf(table);
    }

    /** @param above has one of these alerts */
    public boolean isUpstream(Graph.Node above, Graph.Node table) {
        return ancestry().isUpstream(above, table);
    }

    private Ancestry ancestry() {
        if (ancestry == null) {
            ancestry = new Ancestry(graph, byTable.keySet());
        }
        return ancestry;
    }

    /** The alerts of a table that agree with this one on every key name that they share. */
    public List<Alert> agreeingWith(Alert alert, Graph.Node table) {
        Key key = keyOf(alert);
        List<Alert> all = byTable.getOrDefault(table, List.of());
        return key.isEmpty()
                ? all
                : byKey.computeIfAbsent(key.names(), unused -> new HashMap<>())
                        .computeIfAbsent(table, unused -> new KeyIndex<>(all, TableAlerts::keyOf, key))
                        .agreeingWith(key)
                        .toList();
    }

    /** Without the names that say which table and check it is, since those differ along every edge. */
    private static Key keyOf(Alert alert) {
        Key key = alert.fullKey();
        if (key.isEmpty()) {
            return key;
        }
        Map<String, @Nullable String> parts = key.asMap();
        parts.keySet().removeIf(name -> Watch.KEY_NAMES.contains(name.toLowerCase(Locale.ROOT)));
        return Key.of(parts);
    }
}
