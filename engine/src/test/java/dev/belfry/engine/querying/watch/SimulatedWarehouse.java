package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.CatalogColumn;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.ChangeToken;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Tables that are only numbers. With counters it has PostgreSQL's catalog, and without them Snowflake's. */
public final class SimulatedWarehouse implements Catalog, WatchedSource {
    public static final class Table {
        public long rows;
        long inserts;
        long writes;
        int builds;
        int files;
        public double estimateError = 1;
        public boolean exists = true;
        boolean partitioned;
        public List<CatalogColumn> columns =
                List.of(new CatalogColumn("id", "bigint"), new CatalogColumn("amount", "numeric"));

        public void insert(long added) {
            rows += added;
            inserts += added;
            writes += added;
            // PostgreSQL's token follows the newest written partition.
            files += partitioned && added > 0 ? 1 : 0;
        }

        public void delete(long removed) {
            rows -= removed;
            writes += removed;
        }

        /** Its share of the counters goes with it. */
        public void dropPartition(long itsRows, boolean counters) {
            partitioned = counters;
            rows -= itsRows;
            inserts = Math.max(0, inserts - itsRows);
            writes = counters ? Math.max(1, writes - itsRows) : writes + 1;
        }

        public void truncate() {
            rows = 0;
            writes++;
            files++;
        }

        public void create(long withRows) {
            exists = true;
            builds++;
            inserts = 0;
            writes = 0;
            truncate();
            insert(withRows);
        }
    }

    public final Map<TableId, Table> tables = new LinkedHashMap<>();
    public final boolean counters;
    public int counts;
    public Absence absence = Absence.DROPPED;
    public List<Load> past = List.of();
    private int resets;

    public SimulatedWarehouse(boolean counters) {
        this.counters = counters;
    }

    /** It has the source db and the destination pager. */
    public static Config config(Path home) throws IOException {
        String yaml =
                "sources: {db: {type: duckdb}}\ndestinations: {pager: {type: pagerduty, routing_key: %s, url: 'http://127.0.0.1:9'}}";
        return ConfigReader.read(
                Files.writeString(home.resolve("belfry.yaml"), yaml.formatted("k".repeat(32))), name -> null);
    }

    public static Monitor monitor(Config config, String checks) {
        String yaml = "monitors: [{name: all, which: {tables: ['dw.*']}, what: {watch: [%s]}, who: [pager]}]";
        return TestRules.of(config, yaml.formatted(checks)).monitors().get(0);
    }

    public void resetCounters() {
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
                        true,
                        counters ? Math.round(table.rows * table.estimateError) : table.rows,
                        new ChangeToken(
                                String.valueOf(counters ? table.files : table.builds),
                                table.writes,
                                String.valueOf(resets)),
                        String.valueOf(System.identityHashCode(table.columns)),
                        counters ? new CatalogTable.Inserts(String.valueOf(table.builds), table.inserts, null) : null));
            }
        });
        return listed;
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> listed) {
        return listed.stream().collect(Collectors.toMap(CatalogTable::id, table -> tables.get(table.id()).columns));
    }

    @Override
    public Absence absence(TableId table) {
        return absence;
    }

    @Override
    public Map<TableId, List<Load>> loads(List<TableId> asked, Instant since) {
        return asked.stream().collect(Collectors.toMap(id -> id, id -> past));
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
