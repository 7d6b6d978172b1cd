package dev.belfry.engine.interfaces.web.page.figures;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.CoverageView;
import dev.belfry.engine.alerting.daemon.view.OpenAlerts;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.page.ChartData;
import dev.belfry.engine.interfaces.web.page.Diagram;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.querying.watch.TableCoverage;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One table: how it is watched, its size over time and its lineage.
 *
 * @param monitors the caller's own that are on it, by name
 * @param coverage null if none of the caller's monitors is on it
 * @param lineage null if none is known
 * @param failures why some of its monitors cannot be evaluated, which leaves what is known of it out of date
 */
public record TablePage(
        String source,
        String name,
        List<String> monitors,
        List<AlertView> alerts,
        @Nullable TableCoverage coverage,
        @Nullable ChartData size,
        @Nullable Diagram lineage,
        List<String> failures) {
    private static final Duration SHORTEST_SPAN = Duration.ofDays(7);

    public static TablePage of(Views views, Frame frame) {
        String source = frame.param("source");
        String name = frame.param("name");
        MonitorIndex index = views.monitors();
        CoverageView tables = views.coverage();
        TableCoverage coverage = tables.tables().stream()
                .filter(one -> one.source().equals(source)
                        && one.table().toString().strip().equals(name))
                .findFirst()
                .orElse(null);
        Lineage lineage = views.visibility().seesSource(source) ? index.lineage(source) : null;
        Optional<Graph.Node> node = lineage == null || name.replace(".", "").isEmpty()
                ? Optional.empty()
                : lineage.graph().find(TableId.parse(name));
        if (coverage == null && node.isEmpty()) {
            throw Refusal.notFound("no monitor or lineage is known for " + name + " on " + source);
        }
        List<Monitor> monitors = index.on(source).stream()
                .filter(monitor -> coverage != null
                        ? coverage.monitors().contains(monitor.name())
                        : lineage != null && lineage.tableOf(monitor).equals(node))
                .toList();
        OpenAlerts open = views.open("*")
                .where(each -> coverage != null
                        ? tables.isAbout(each.alert(), coverage)
                        : index.tableOf(each.alert()).equals(node));
        return new TablePage(
                source,
                coverage != null ? name : node.orElseThrow().toString(),
                monitors.stream().map(Monitor::name).distinct().sorted().toList(),
                open.views(),
                coverage,
                coverage == null ? null : size(tables, coverage, frame.now()),
                node.map(start -> Diagram.of(source, start, views.visibility().troubledTables(source)))
                        .orElse(null),
                monitors.isEmpty() ? List.of() : views.summary(monitors).failures());
    }

    private static @Nullable ChartData size(CoverageView tables, TableCoverage table, Instant now) {
        Long rows = table.rows();
        if (rows == null) {
            return null;
        }
        TreeMap<Instant, Double> sizes = new TreeMap<>();
        tables.sizes(table, now).forEach((day, atItsEnd) -> sizes.put(day.plus(Duration.ofDays(1)), atItsEnd));
        sizes.put(now, rows.doubleValue());
        List<Point> points = sizes.entrySet().stream()
                .map(size -> new Point(size.getKey().getEpochSecond(), size.getValue(), null, null, false, null, null))
                .toList();
        Instant from = Collections.min(List.of(sizes.firstKey(), now.minus(SHORTEST_SPAN)));
        return ChartData.of("90d", from, now, null, List.of(new ChartData.Curve("Rows", points)), List.of());
    }
}
