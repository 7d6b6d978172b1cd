package dev.belfry.engine.querying.lineage;

import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.TablesRead;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The edges that a database knows of: from tables to views, and on Snowflake also to the tables they are copied into. */
record CatalogEdges(Source source) {
    /** A monthly load still counts, and so does a daily one that has stalled. */
    private static final int DAYS_THAT_A_COPY_COUNTS = 35;

    /** A partition counts as its parent. */
    private static final String POSTGRES_VIEWS = """
            SELECT DISTINCT NULL, tn.nspname, t.relname, NULL, vn.nspname, v.relname
            FROM pg_depend d JOIN pg_rewrite r ON r.oid = d.objid
            JOIN pg_class v ON v.oid = r.ev_class JOIN pg_namespace vn ON vn.oid = v.relnamespace
            JOIN pg_class t ON t.oid = coalesce(pg_partition_root(d.refobjid)::oid, d.refobjid)
            JOIN pg_namespace tn ON tn.oid = t.relnamespace
            WHERE d.classid = 'pg_rewrite'::regclass AND d.refclassid = 'pg_class'::regclass AND t.oid <> v.oid
              AND v.relkind IN ('v', 'm') AND t.relkind IN ('r', 'p', 'v', 'm', 'f')
              AND vn.nspname !~ '^(pg_|information_schema$)'""";

    private static final String SNOWFLAKE_VIEWS = """
            SELECT referenced_database, referenced_schema, referenced_object_name,
                   referencing_database, referencing_schema, referencing_object_name
            FROM snowflake.account_usage.object_dependencies
            WHERE (referenced_object_domain LIKE '%TABLE' OR referenced_object_domain LIKE '%VIEW')
              AND (referencing_object_domain LIKE '%TABLE' OR referencing_object_domain LIKE '%VIEW')""";

    /** A longer span of this view times out on a busy account, so each reading adds to the earlier ones. */
    private static final String SNOWFLAKE_COPIES = """
            SELECT DISTINCT accessed.value:"objectName"::string AS upstream, modified.value:"objectName"::string AS downstream
            FROM snowflake.account_usage.access_history,
                 LATERAL FLATTEN(input => base_objects_accessed) accessed,
                 LATERAL FLATTEN(input => objects_modified) modified
            WHERE query_start_time >= DATEADD(day, -2, CURRENT_TIMESTAMP())
              AND accessed.value:"objectDomain"::string ILIKE '%table'
              AND modified.value:"objectDomain"::string ILIKE '%table'""";

    private static final String TABLES = "SELECT table_schema, table_name FROM information_schema.tables";
    private static final String VIEW_DEFINITIONS = """
            SELECT table_schema, table_name, view_definition FROM information_schema.views
            WHERE LOWER(table_schema) NOT IN ('information_schema', 'pg_catalog', 'sys', 'mysql')""";

    Edges read(Edges before, Instant now) {
        List<Edges.Edge> edges = switch (source.dialect().syntax()) {
            case POSTGRES -> listed(POSTGRES_VIEWS);
            case SNOWFLAKE -> {
                List<Edges.Edge> all = listed(SNOWFLAKE_VIEWS);
                all.addAll(copies(before, LocalDate.ofInstant(now, ZoneOffset.UTC)));
                yield all;
            }
            default -> fromViewDefinitions();
        };
        return Edges.of(QueryEdges.sorted(edges));
    }

    private List<Edges.Edge> listed(String sql) {
        List<Edges.Edge> edges = new ArrayList<>();
        source.query(
                sql,
                Edges.MOST,
                row -> edges.add(Edges.Edge.of(
                        new TableId(row.text(0), row.text(1), text(row, 2)),
                        new TableId(row.text(3), row.text(4), text(row, 5)))));
        return edges;
    }

    /** The most recently seen, if there are too many. */
    private List<Edges.Edge> copies(Edges before, LocalDate today) {
        Map<Edges.Edge, LocalDate> seen = new HashMap<>();
        for (Edges.Edge edge : before.edges()) {
            if (edge.seen() != null && edge.seen().isAfter(today.minusDays(DAYS_THAT_A_COPY_COUNTS))) {
                seen.put(Edges.Edge.of(edge.upstream(), edge.downstream()), edge.seen());
            }
        }
        QueryEdges.read(source, SNOWFLAKE_COPIES).edges().forEach(edge -> seen.put(edge, today));
        return seen.entrySet().stream()
                .sorted(Map.Entry.<Edges.Edge, LocalDate>comparingByValue().reversed())
                .limit(Edges.MOST)
                .map(one -> new Edges.Edge(one.getKey().upstream(), one.getKey().downstream(), one.getValue()))
                .toList();
    }

    /** Only names that are tables count, so a word that was taken for one makes no edge. */
    private List<Edges.Edge> fromViewDefinitions() {
        Syntax syntax = source.dialect().syntax();
        Map<String, Set<TableId>> tables = new HashMap<>();
        source.query(
                TABLES,
                Edges.MOST,
                row -> tables.computeIfAbsent(Graph.lower(text(row, 1)), name -> new HashSet<>())
                        .add(new TableId(null, row.text(0), text(row, 1))));
        List<Edges.Edge> edges = new ArrayList<>();
        source.query(VIEW_DEFINITIONS, Edges.MOST, row -> {
            TableId view = new TableId(null, row.text(0), text(row, 1));
            for (TableId named : tablesRead(syntax, text(row, 2))) {
                List<TableId> possible = tables.getOrDefault(Graph.lower(named.name()), Set.of()).stream()
                        .filter(named::mayBe)
                        .toList();
                possible.stream()
                        .filter(table -> possible.size() == 1 || Objects.equals(table.schema(), view.schema()))
                        .forEach(table -> edges.add(Edges.Edge.of(table, view)));
            }
        });
        return edges;
    }

    /** A database may cut a long definition short. That view then has no edges, and the others keep theirs. */
    private static List<TableId> tablesRead(Syntax syntax, String definition) {
        try {
            return TablesRead.by(syntax, definition);
        } catch (IllegalArgumentException e) {
            return List.of();
        }
    }

    private static String text(ResultRow row, int column) {
        return Objects.requireNonNullElse(row.text(column), "");
    }
}
