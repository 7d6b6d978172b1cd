package dev.belfry.engine.querying.source.catalog;

import static dev.belfry.engine.querying.source.catalog.CatalogSql.count;
import static dev.belfry.engine.querying.source.catalog.CatalogSql.number;
import static dev.belfry.engine.querying.source.catalog.CatalogSql.text;

import dev.belfry.engine.querying.source.Source;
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
import java.util.stream.Collectors;

/** Reads {@code pg_class} and the statistics counters. No statement takes a lock on a listed table. */
record PostgresCatalog(Source source) implements Catalog {
    /** The counters start again at a reset, a crash or a failover. */
    private static final String EPOCH = """
            (SELECT concat(pg_postmaster_start_time(), b.stats_reset, d.stats_reset)
             FROM pg_stat_bgwriter b, pg_stat_database d WHERE d.datname = current_database())""";

    private static final String WRITES =
            "pg_stat_get_tuples_inserted(c.oid) + pg_stat_get_tuples_updated(c.oid) + pg_stat_get_tuples_deleted(c.oid)";

    /**
     * A replica counts no writes, and a reset forgets them, so there the planner's estimate gives the rows. It does too
     * where the counters show twice that, as they do when a session loads a table and analyzes it at once. Dropping an
     * old partition lowers the sum of writes, so the newest written partition is followed apart. A column's row in
     * pg_attribute gets a new xmin with each change.
     */
    private static final String TABLES = """
            WITH member AS (
              SELECT c.oid, CASE WHEN c.relispartition THEN pg_partition_root(c.oid)::oid ELSE c.oid END AS root,
                     c.relfilenode::int8 AS file, pg_stat_get_live_tuples(c.oid) AS live, %s AS writes,
                     pg_stat_get_tuples_inserted(c.oid) AS inserts,
                     CASE WHEN c.relkind = 'p' THEN 0 ELSE greatest(c.reltuples, 0)::int8 END AS planned
              FROM pg_class c WHERE c.relkind IN ('r', 'p', 'm', 'v', 'f') AND c.relpersistence <> 't' OFFSET 0),
            total AS (
              SELECT root, sum(CASE WHEN (writes = 0 AND live = 0) OR abs(live - 2 * planned) <= planned / 20
                                    THEN planned ELSE live END)::int8 AS live,
                     sum(writes)::int8 AS writes, sum(inserts)::int8 AS inserts,
                     concat(max(file) FILTER (WHERE oid = root),
                            max(ARRAY[oid::int8, file, writes]) FILTER (WHERE oid <> root AND writes > 0)) AS file
              FROM member GROUP BY root),
            shape AS (
              SELECT attrelid, sum(xmin::text::int8) AS version FROM pg_attribute
              WHERE attnum > 0 AND attrelid >= 16384 GROUP BY attrelid),
            writing AS (
              SELECT relation, min(virtualtransaction) AS writer FROM pg_locks
              WHERE mode = 'RowExclusiveLock' AND granted
                AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
              GROUP BY relation)
            SELECT n.nspname, c.relname, c.relkind IN ('v', 'f'),
                   has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT'),
                   total.live, total.file, total.writes, concat(c.oid, ':', shape.version),
                   (SELECT CASE WHEN NOT pg_is_in_recovery() AND current_setting('track_counts')::bool THEN %s END),
                   current_database(), c.oid::int8, total.inserts, writing.writer
            FROM total JOIN pg_class c ON c.oid = total.root JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN shape ON shape.attrelid = c.oid LEFT JOIN writing ON writing.relation = c.oid
            WHERE n.nspname !~ '^(pg_|information_schema$)' AND %s""";

    private static final String COLUMNS = """
            SELECT attrelid::int8, attname, format_type(atttypid, atttypmod) FROM pg_attribute
            WHERE attrelid = ANY ('{%s}'::oid[]) AND attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum""";

    /** A query of a table also reads its partitions and heirs. Row security may read the clock or another table. */
    private static final String TOKENS = """
            WITH RECURSIVE member (n, oid) AS (
              SELECT n, to_regclass(name)::oid FROM unnest(ARRAY[%s]) WITH ORDINALITY AS asked (name, n)
              UNION ALL SELECT n, inhrelid FROM member JOIN pg_inherits ON inhparent = member.oid)
            SELECT n, md5(string_agg(concat(c.oid, ':', c.relfilenode, ':', c.relacl, ':',
                     (SELECT sum(xmin::text::int8) FROM pg_attribute WHERE attrelid = c.oid)), ',' ORDER BY c.oid)),
                   sum(%s), %s
            FROM member JOIN pg_class c USING (oid)
            WHERE NOT pg_is_in_recovery() AND current_setting('track_counts')::bool
            GROUP BY n
            HAVING bool_and(c.relkind = 'p' OR (c.relkind IN ('r', 'm') AND c.relam = 2)) AND NOT bool_or(c.relrowsecurity)""";

    @Override
    public Namespace namespace() {
        return CatalogSql.namespace(source, "SELECT current_database(), current_schema()");
    }

    @Override
    public List<CatalogTable> tables(TableGlobs globs) {
        List<CatalogTable> tables = new ArrayList<>();
        String sql = TABLES.formatted(WRITES, EPOCH, CatalogSql.schemaFilter(source, "n.nspname", globs));
        source.query(sql, MAX_TABLES, row -> {
            TableId id = new TableId(null, text(row, 0), text(row, 1));
            if (globs.matches(id, row.text(9))) {
                boolean view = Objects.equals(row.value(2), true);
                String epoch = view ? null : row.text(8);
                tables.add(new CatalogTable(
                        id,
                        Objects.equals(row.value(3), true),
                        view ? null : number(row, 4),
                        epoch == null ? null : new ChangeToken(text(row, 5), count(row, 6), epoch),
                        text(row, 7),
                        epoch == null ? null : new CatalogTable.Inserts(text(row, 10), count(row, 11), row.text(12))));
            }
        });
        return tables;
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> tables) {
        Map<String, TableId> byOid = new HashMap<>();
        tables.forEach(
                table -> byOid.put(Objects.requireNonNull(table.definition()).split(":", 2)[0], table.id()));
        Map<TableId, List<CatalogColumn>> columns = new HashMap<>();
        source.query(
                COLUMNS.formatted(String.join(",", byOid.keySet())),
                MAX_COLUMNS,
                row -> columns.computeIfAbsent(Objects.requireNonNull(byOid.get(text(row, 0))), id -> new ArrayList<>())
                        .add(new CatalogColumn(text(row, 1), text(row, 2))));
        return columns;
    }

    @Override
    public Map<TableId, ChangeToken> tokens(Collection<TableId> tables) {
        List<TableId> asked = List.copyOf(tables);
        String names = asked.stream()
                .map(table -> Syntax.POSTGRES.literal(table.spelled(Syntax.POSTGRES::quote)))
                .collect(Collectors.joining(", "));
        Map<TableId, ChangeToken> tokens = new HashMap<>();
        source.query(
                TOKENS.formatted(names, WRITES, EPOCH),
                MAX_TABLES,
                row -> tokens.put(
                        asked.get(Integer.parseInt(text(row, 0)) - 1),
                        new ChangeToken(text(row, 1), count(row, 2), text(row, 3))));
        return tokens;
    }

    /** A session reports its counts when it next falls idle, and under contention up to a minute later. */
    @Override
    public Optional<Duration> tokenDelay() {
        return Optional.of(Duration.ofMinutes(1));
    }
}
