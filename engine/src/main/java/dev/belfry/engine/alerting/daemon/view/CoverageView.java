package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.StoredWatch;
import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.engine.querying.watch.Coverage;
import dev.belfry.engine.querying.watch.TableCoverage;
import dev.belfry.engine.querying.watch.TableHistory;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tables that one caller's monitors watch or name. No source is asked. */
public record CoverageView(MonitorIndex monitors, Collection<SourceConfig> sources, Store store) {

    /** By source and name. */
    public List<TableCoverage> tables() {
        Map<MonitorId, Set<String>> firing = new HashMap<>();
        monitors.names().stream()
                .flatMap(name -> store.state().alertState().alertsOf(name).alerts().stream())
                .filter(Alert::firing)
                .forEach(alert -> firing.computeIfAbsent(alert.monitor(), id -> new HashSet<>())
                        .add(String.valueOf(alert.key().asMap().get(TableId.KEY))));
        List<TableCoverage> all = new ArrayList<>();
        for (SourceConfig source : sources.stream()
                .sorted(Comparator.comparing(SourceConfig::name))
                .toList()) {
            Coverage coverage = new Coverage(source.name(), source.syntax(), Namespace.usualOf(source));
            List<Monitor> own = monitors.on(source.name());
            own.stream()
                    .filter(monitor -> monitor.what().readsCatalog())
                    .forEach(monitor -> new StoredWatch(store)
                            .own(monitor.id())
                            .forEach((id, seen) -> coverage.addWatched(monitor, id, seen)));
            own.forEach(coverage::addReader);
            all.addAll(coverage.all((monitor, table) -> {
                Set<String> keys = firing.get(monitor.id());
                return keys != null && (!monitor.what().readsCatalog() || keys.contains(table.toString()));
            }));
        }
        return all;
    }

    public boolean isAbout(Alert alert, TableCoverage table) {
        Monitor monitor = monitors.get(alert.monitor());
        String named = alert.fullKey().asMap().get(TableId.KEY);
        return monitor != null
                && monitor.source().equals(table.source())
                && table.monitors().contains(monitor.name())
                && (monitor.which().from() instanceof Which.Table own
                        ? sources.stream()
                                .anyMatch(source -> source.name().equals(table.source())
                                        && Names.tableId(source.syntax(), own.sql())
                                                .mayBe(table.table()))
                        : table.table().toString().equals(named));
    }

    /** The rows at the end of each day, by its start. Empty unless one of the caller's monitors watches the table. */
    public Map<Instant, Double> sizes(TableCoverage table, Instant now) {
        return monitors.on(table.source()).stream()
                .filter(monitor ->
                        monitor.what().readsCatalog() && table.monitors().contains(monitor.name()))
                .findFirst()
                .map(monitor -> new TableHistory(new StoredWatch(store).series(), table.source(), monitor.timezone())
                        .sizes(table.table(), now))
                .orElse(Map.of());
    }
}
