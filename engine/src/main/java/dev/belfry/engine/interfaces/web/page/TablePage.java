package dev.belfry.engine.interfaces.web.page;

import dev.belfry.rules.model.Monitor;
import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.CoverageView;
import dev.belfry.engine.alerting.daemon.view.TableView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.watch.TableCoverage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One table: how it is watched, its size over time and its lineage.
 *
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
        @Nullable Chart size,
        @Nullable TableView lineage,
        List<String> failures) {
    private static final Duration SHORTEST_SPAN = Duration.ofDays(7);

    public static TablePage of(Views views, Frame frame) {
        String source = frame.param("source");
        String name = frame.param("name");
        TableView lineage = TableView.of(views, source, name);
        CoverageView tables = views.coverage();
        TableCoverage coverage = tables.tables().stream()
                .filter(one -> one.source().equals(source)
                        && one.table().toString().strip().equals(name))
                .findFirst()
                .orElse(null);
        if (coverage != null) {
            return new TablePage(
                    source,
                    name,
                    coverage.monitors(),
                    views.open("*").where(open -> tables.isAbout(open.alert(), coverage)).views(),
                    coverage,
                    size(tables, coverage, frame.now()),
                    lineage,
                    failures(views, source, coverage.monitors()));
        }
        if (lineage == null) {
            throw Refusal.notFound("no monitor or lineage is known for " + name + " on " + source);
        }
        return new TablePage(
                source,
                lineage.node().toString(),
                lineage.monitors(),
                lineage.alerts(),
                null,
                null,
                lineage,
                failures(views, source, lineage.monitors()));
    }

    private static List<String> failures(Views views, String source, List<String> names) {
        List<Monitor> own = views.monitors().on(source).stream()
                .filter(monitor -> names.contains(monitor.name()))
                .toList();
        return own.isEmpty() ? List.of() : views.summary(own).failures();
    }

    private static @Nullable Chart size(CoverageView tables, TableCoverage table, Instant now) {
        Long rows = table.rows();
        if (rows == null) {
            return null;
        }
        TreeMap<Instant, Double> sizes = new TreeMap<>();
        tables.sizes(table, now)
                .forEach((day, atItsEnd) -> sizes.put(day.plus(Duration.ofDays(1)), atItsEnd));
        sizes.put(now, rows.doubleValue());
        List<Point> points = sizes.entrySet().stream()
                .map(size -> new Point(size.getKey().getEpochSecond(), size.getValue(), null, null, false, null, null))
                .toList();
        Instant latestStart = now.minus(SHORTEST_SPAN);
        Instant from = sizes.firstKey().isAfter(latestStart) ? latestStart : sizes.firstKey();
        return Chart.of("90d", from, now, null, List.of(new Chart.Curve("Rows", points)), List.of());
    }
}
