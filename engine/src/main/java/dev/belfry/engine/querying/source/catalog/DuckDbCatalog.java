package dev.belfry.engine.querying.source.catalog;

import static dev.belfry.engine.querying.source.catalog.CatalogSql.number;
import static dev.belfry.engine.querying.source.catalog.CatalogSql.text;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads DuckDB's own lists, and counts the rows, since its estimates include deleted ones and a count costs next to
 * nothing. A change of the count shows a write.
 */
record DuckDbCatalog(Source source) implements Catalog {
    private static final int COUNTS_PER_STATEMENT = 200;

    /** A table of an attached PostgreSQL, say, would be scanned by a count, so it stands as a view. */
    private static final String TABLES = """
            SELECT nullif(database_name, current_database()), schema_name, name, counted, current_database()
            FROM (SELECT database_name, schema_name, table_name AS name,
                         database_name IN (SELECT database_name FROM duckdb_databases() WHERE type = 'duckdb') AS counted
                  FROM duckdb_tables() WHERE NOT internal AND NOT temporary
                  UNION ALL
                  SELECT database_name, schema_name, view_name, false FROM duckdb_views() WHERE NOT internal AND NOT temporary)
            WHERE 'belfry_files' NOT IN (database_name, schema_name)""";

    private static final String COLUMNS = """
            SELECT nullif(database_name, current_database()), schema_name, table_name, column_name, data_type
            FROM duckdb_columns() WHERE schema_name IN (%s) ORDER BY column_index""";

    @Override
    public Namespace namespace() {
        return CatalogSql.namespace(source, "SELECT current_database(), current_schema()");
    }

    @Override
    public List<CatalogTable> tables(TableGlobs globs) {
        List<CatalogTable> tables = new ArrayList<>();
        Map<TableId, @Nullable String> versions = new HashMap<>();
        source.query(TABLES, MAX_TABLES, row -> {
            TableId id = new TableId(row.text(0), text(row, 1), text(row, 2));
            if (!globs.matches(id, row.text(4))) {
                return;
            }
            if (text(row, 3).equals("true")) {
                versions.put(id, null);
            } else {
                tables.add(CatalogTable.view(id));
            }
        });
        for (List<TableId> some : Lists.chunks(List.copyOf(versions.keySet()), COUNTS_PER_STATEMENT)) {
            String counts = IntStream.range(0, some.size())
                    .mapToObj(i ->
                            "SELECT " + i + ", count(*) FROM " + some.get(i).spelled(Syntax.DUCKDB::quote))
                    .collect(Collectors.joining(" UNION ALL "));
            source.query(counts, some.size(), row -> {
                TableId id = some.get(Integer.parseInt(text(row, 0)));
                ChangeToken token = new ChangeToken(text(row, 1) + " " + versions.get(id), 0, "");
                tables.add(new CatalogTable(id, CatalogTable.Kind.TABLE, true, number(row, 1), token, null));
            });
        }
        return tables;
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> tables) {
        return CatalogSql.columns(source, COLUMNS, tables);
    }
}
