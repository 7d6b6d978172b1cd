package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table in its source's lineage.
 *
 * @param troubled the source's tables that have a firing alert, whichever team's it is
 * @param monitors the caller's own that read this table, by name
 */
public record TableView(
        String source, Graph.Node node, Set<Graph.Node> troubled, List<String> monitors, List<AlertView> alerts) {

    /** Null if the caller sees no lineage of such a table. */
    public static @Nullable TableView of(Views views, String source, String table) {
        MonitorIndex index = views.monitors();
        Lineage lineage = views.visibility().seesSource(source) ? index.lineage(source) : null;
        Graph.Node node = lineage == null || table.replace(".", "").isEmpty()
                ? null
                : lineage.graph().find(TableId.parse(table)).orElse(null);
        if (lineage == null || node == null) {
            return null;
        }
        return new TableView(
                source,
                node,
                views.visibility().troubledTables(source),
                index.on(source).stream()
                        .filter(monitor -> lineage.tableOf(monitor).equals(Optional.of(node)))
                        .map(Monitor::name)
                        .distinct()
                        .sorted()
                        .toList(),
                views.open("*")
                        .where(open -> index.tableOf(open.alert()).equals(Optional.of(node)))
                        .views());
    }
}
