package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.engine.querying.watch.table.WatchedTable;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Gathers the tables of one source, and the monitors on each. */
public final class Coverage {
    private final String source;
    private final Syntax syntax;
    private final Namespace namespace;
    private final Map<String, Table> tables = new TreeMap<>();

    private static final class Table {
        final TableId id;
        final List<Monitor> monitors = new ArrayList<>();

        @Nullable
        WatchedTable seen;

        Table(TableId id) {
            this.id = id;
        }
    }

    public Coverage(String source, Syntax syntax, Namespace namespace) {
        this.source = source;
        this.syntax = syntax;
        this.namespace = namespace;
    }

    /** Every table that the catalog lists, as a daemon would first see it. */
    public static List<TableCoverage> ofCatalog(
            String source, Syntax syntax, Catalog catalog, List<Monitor> monitors, Instant now) {
        Namespace namespace = catalog.namespace();
        Coverage coverage = new Coverage(source, syntax, namespace);
        for (Monitor monitor : monitors) {
            if (monitor.which().from() instanceof Which.Tables watched) {
                for (CatalogTable table : catalog.tables(watched.globs())) {
                    coverage.addWatched(monitor, table.id(), WatchedTable.firstSight(table, now));
                }
            }
        }
        if (syntax != Syntax.SNOWFLAKE || namespace.database() != null) {
            catalog.tables(TableGlobs.ALL)
                    .forEach(table -> coverage.table(table.id()).seen = WatchedTable.firstSight(table, now));
        }
        monitors.forEach(coverage::addReader);
        return coverage.all((monitor, table) -> false);
    }

    /**
     * If two monitors have seen a table, the view of one that checks its freshness is kept, since it knows the rhythm.
     */
    public void addWatched(Monitor monitor, TableId id, WatchedTable seen) {
        Table table = table(id);
        table.monitors.add(monitor);
        if (table.seen == null || (seen.writes() != null && seen.writes().dueBy() != null)) {
            table.seen = seen;
        }
    }

    /** Notes the table that a monitor reads, if it names one. Add the watched tables first, since they have the exact names. */
    public void addReader(Monitor monitor) {
        if (monitor.which().from() instanceof Which.Table table) {
            table(namespace.resolve(Names.tableId(syntax, table.sql())))
                    .monitors
                    .add(monitor);
        }
    }

    /** @param alerting whether a monitor has a firing alert about a table */
    public List<TableCoverage> all(BiPredicate<Monitor, TableId> alerting) {
        return tables.values().stream()
                .map(table -> TableCoverage.of(
                        source,
                        table.id,
                        table.monitors,
                        table.seen,
                        table.monitors.stream().anyMatch(monitor -> alerting.test(monitor, table.id))))
                .toList();
    }

    private Table table(TableId id) {
        String name = syntax == Syntax.DUCKDB ? id.toString().toLowerCase(Locale.ROOT) : id.toString();
        return tables.computeIfAbsent(name, unused -> new Table(id));
    }
}
