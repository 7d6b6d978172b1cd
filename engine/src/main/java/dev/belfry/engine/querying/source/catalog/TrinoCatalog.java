package dev.belfry.engine.querying.source.catalog;

import static dev.belfry.engine.querying.source.catalog.CatalogSql.count;
import static dev.belfry.engine.querying.source.catalog.CatalogSql.text;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads each catalog's {@code information_schema}. Only Iceberg's tables tell of their rows and writes, in their snapshots. */
final class TrinoCatalog implements Catalog {
    private static final String ICEBERG = "iceberg";

    /** Each table adds a few stages, of which Trino allows 150. */
    private static final int TABLES_PER_STATEMENT = 20;

    /** A stale materialized view reads its tables, so it stands as a view. */
    private static final String TABLES = """
            SELECT table_schema, table_name, table_type = 'VIEW' OR (table_schema, table_name) IN (
              SELECT schema_name, name FROM system.metadata.materialized_views WHERE catalog_name = %s)
            FROM %s.information_schema.tables WHERE table_schema NOT IN ('information_schema', 'system') AND %s""";

    private static final String COLUMNS = """
            SELECT nullif(table_catalog, coalesce(current_catalog, '')), table_schema, table_name, column_name, data_type
            FROM %s.information_schema.columns WHERE table_schema IN (%%s) ORDER BY ordinal_position""";

    /** A compaction is a snapshot too, but writes no new row. */
    private static final String SNAPSHOTS = """
            SELECT %s, max(r.snapshot_id), max(IF(r.snapshot_id IS NOT NULL, CAST(element_at(s.summary, 'total-records') AS BIGINT))),
              max(IF(s.operation <> 'replace', CAST(to_unixtime(s.committed_at) * 1000 AS BIGINT)))
            FROM %s s LEFT JOIN (SELECT snapshot_id FROM %s WHERE name = 'main') r ON r.snapshot_id = s.snapshot_id""";

    private record Snapshot(String id, long rows, long written) {}

    private final Source source;
    private volatile @Nullable Namespace namespace;

    TrinoCatalog(Source source) {
        this.source = source;
    }

    @Override
    public Namespace namespace() {
        Namespace known = namespace;
        if (known == null) {
            known = CatalogSql.namespace(source, "SELECT current_catalog, current_schema");
            namespace = known;
        }
        return known;
    }

    @Override
    public List<CatalogTable> tables(TableGlobs globs) {
        String own = namespace().database();
        List<CatalogTable> tables = new ArrayList<>();
        connectors().forEach((catalog, connector) -> {
            if (globs.reachesDatabase(catalog, own)) {
                String schemas = CatalogSql.schemaFilter(source, "table_schema", globs);
                list(catalog, connector, schemas, id -> globs.matches(id, own))
                        .forEach((id, snapshot) -> tables.add(table(id, snapshot)));
            }
        });
        return tables;
    }

    @Override
    public Absence absence(TableId table) {
        return Absence.DROPPED_OR_FORBIDDEN;
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> tables) {
        Map<TableId, List<CatalogColumn>> columns = new HashMap<>();
        Lists.grouped(tables, table -> catalogOf(table.id()))
                .forEach((catalog, own) -> columns.putAll(CatalogSql.columns(
                        source, COLUMNS.formatted(Syntax.TRINO.quote(catalog).replace("%", "%%")), own)));
        return columns;
    }

    @Override
    public Map<TableId, ChangeToken> tokens(Collection<TableId> tables) {
        Map<String, String> connectors = connectors();
        Map<TableId, ChangeToken> tokens = new HashMap<>();
        List<TableId> inIceberg = tables.stream()
                .filter(id -> namespace().resolve(id).schema() != null && ICEBERG.equals(connectors.get(catalogOf(id))))
                .toList();
        Lists.grouped(inIceberg, this::catalogOf).forEach((catalog, wanted) -> {
            Set<TableId> resolved = wanted.stream().map(namespace()::resolve).collect(Collectors.toSet());
            String schemas = CatalogSql.literals(source, resolved.stream().map(TableId::schema));
            var snapshots = list(catalog, ICEBERG, "table_schema IN (" + schemas + ")", resolved::contains);
            for (TableId id : wanted) {
                Snapshot current = snapshots.get(namespace().resolve(id));
                if (current != null) {
                    tokens.put(id, new ChangeToken(current.id(), current.written(), ""));
                }
            }
        });
        return tokens;
    }

    @Override
    public Optional<Duration> tokenDelay() {
        return Optional.of(Duration.ZERO);
    }

    private static CatalogTable table(TableId id, @Nullable Snapshot snapshot) {
        return snapshot == null
                ? CatalogTable.withoutRows(id)
                : CatalogTable.of(id, snapshot.rows(), ChangeToken.of(snapshot.written()));
    }

    /** Each catalog's connector. */
    private Map<String, String> connectors() {
        Map<String, String> connectors = new HashMap<>();
        source.query(
                "SELECT catalog_name, connector_name FROM system.metadata.catalogs WHERE catalog_name <> 'system'",
                MAX_TABLES,
                row -> connectors.put(text(row, 0), text(row, 1)));
        return connectors;
    }

    /** The wanted tables of some schemas, each with its snapshot. A view has none, nor has a table of another format. */
    private Map<TableId, @Nullable Snapshot> list(
            String catalog, String connector, String schemaFilter, Predicate<TableId> wanted) {
        Namespace own = namespace();
        Map<TableId, @Nullable Snapshot> snapshots = new HashMap<>();
        List<TableId> inIceberg = new ArrayList<>();
        String sql = TABLES.formatted(Syntax.TRINO.literal(catalog), Syntax.TRINO.quote(catalog), schemaFilter);
        source.query(sql, MAX_TABLES, row -> {
            TableId id = own.resolve(new TableId(catalog, text(row, 0), text(row, 1)));
            if (wanted.test(id)) {
                snapshots.put(id, null);
                if (connector.equals(ICEBERG) && !text(row, 2).equals("true")) {
                    inIceberg.add(id);
                }
            }
        });
        for (List<TableId> chunk : Lists.chunks(inIceberg, TABLES_PER_STATEMENT)) {
            CatalogSql.readSeparatingRefused(chunk, some -> readSnapshots(some, snapshots), refused -> {});
        }
        return snapshots;
    }

    private void readSnapshots(List<TableId> tables, Map<TableId, @Nullable Snapshot> snapshots) {
        String sql = IntStream.range(0, tables.size())
                .mapToObj(i ->
                        SNAPSHOTS.formatted(i, metadata(tables.get(i), "$snapshots"), metadata(tables.get(i), "$refs")))
                .collect(Collectors.joining("\nUNION ALL\n"));
        source.query(
                sql,
                tables.size(),
                row -> snapshots.put(
                        tables.get((int) count(row, 0)), new Snapshot(text(row, 1), count(row, 2), count(row, 3))));
    }

    private static String metadata(TableId table, String suffix) {
        return new TableId(table.database(), table.schema(), table.name() + suffix).spelled(Syntax.TRINO::quote);
    }

    private String catalogOf(TableId table) {
        return Objects.requireNonNullElse(
                table.database(), Objects.requireNonNullElse(namespace().database(), ""));
    }
}
