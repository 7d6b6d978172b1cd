package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.CatalogColumn;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.ChangeToken;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.engine.querying.watch.WatchedSource;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Tables that are only numbers. With counters it has PostgreSQL's catalog, and without them Snowflake's. */
final class SimulatedWarehouse implements Catalog, WatchedSource {
    static final class Table {
        long rows;
        long inserts;
        long writes;
        int builds;
        int files;
        double estimateError = 1;
        boolean exists = true;
        boolean partitioned;
        List<CatalogColumn> columns =
                List.of(new CatalogColumn("id", "bigint"), new CatalogColumn("amount", "numeric"));

        void insert(long added) {
            rows += added;
            inserts += added;
            writes += added;
            // PostgreSQL's token follows the newest written partition.
            files += partitioned && added > 0 ? 1 : 0;
        }

        void delete(long removed) {
            rows -= removed;
            writes += removed;
        }

        /** Its share of the counters goes with it. */
        void dropPartition(long itsRows, boolean counters) {
            partitioned = counters;
            rows -= itsRows;
            inserts = Math.max(0, inserts - itsRows);
            writes = counters ? Math.max(1, writes - itsRows) : writes + 1;
        }

        void truncate() {
            rows = 0;
            writes++;
            files++;
        }

        void create(long withRows) {
            exists = true;
            builds++;
            inserts = 0;
            writes = 0;
            truncate();
            insert(withRows);
        }
    }

    final Map<TableId, Table> tables = new LinkedHashMap<>();
    final boolean counters;
    int counts;
    private int resets;

    SimulatedWarehouse(boolean counters) {
        this.counters = counters;
    }

    void resetCounters() {
        if (counters) {
            resets++;
            tables.values().forEach(table -> table.inserts = table.writes = 0);
        }
    }

    @Override
    public Catalog catalog() {
        return this;
    }

    @Override
    public Namespace namespace() {
        return new Namespace(null, "public");
    }

    @Override
    public List<CatalogTable> tables(TableGlobs globs) {
        List<CatalogTable> listed = new ArrayList<>();
        tables.forEach((id, table) -> {
            if (table.exists) {
                listed.add(new CatalogTable(
                        id,
                        CatalogTable.Kind.TABLE,
                        true,
                        counters ? Math.round(table.rows * table.estimateError) : table.rows,
                        new ChangeToken(
                                String.valueOf(counters ? table.files : table.builds),
                                table.writes,
                                String.valueOf(resets)),
                        String.valueOf(System.identityHashCode(table.columns)),
                        counters ? new CatalogTable.Inserts(String.valueOf(table.builds), table.inserts) : null));
            }
        });
        return listed;
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> listed) {
        return listed.stream().collect(Collectors.toMap(CatalogTable::id, table -> tables.get(table.id()).columns));
    }

    @Override
    public long count(TableId table) {
        counts++;
        return tables.get(table).rows;
    }

    @Override
    public List<Load> loads(CatalogTable table, String column, ZoneId zone, Instant from, Instant until) {
        return List.of();
    }
}
