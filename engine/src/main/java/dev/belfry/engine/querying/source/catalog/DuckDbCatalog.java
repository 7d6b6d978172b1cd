package dev.belfry.engine.querying.source.catalog;

import static dev.belfry.engine.querying.source.catalog.CatalogSql.number;
import static dev.belfry.engine.querying.source.catalog.CatalogSql.text;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.files.FileSource;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads DuckDB's own lists, and counts the rows, since its estimates include deleted ones and a count costs next to
 * nothing. A file on disk shows a write by its time and size, and any other table by its count and a checksum.
 *
 * @param files null if it has none
 */
record DuckDbCatalog(Source source, @Nullable FileSource files) implements Catalog {
    private static final int COUNTS_PER_STATEMENT = 200;

    /** The checksum covers the first million rows, which keeps it quick for a table of any size. */
    private static final String CHECKSUM = "(SELECT sum(hash(belfry_row)) FROM (FROM %s LIMIT 1000000) belfry_row)";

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
        Map<TableId, CatalogTable> tables = files == null ? new HashMap<>() : fileTables(files, globs);
        List<TableId> counted = new ArrayList<>();
        source.query(TABLES, MAX_TABLES, row -> {
            TableId id = new TableId(row.text(0), text(row, 1), text(row, 2));
            if (globs.matches(id, row.text(4)) && !tables.containsKey(id)) {
                if (text(row, 3).equals("true")) {
                    counted.add(id);
                } else {
                    tables.put(id, CatalogTable.withoutRows(id));
                }
            }
        });
        Lists.chunks(counted, COUNTS_PER_STATEMENT).forEach(some -> count(some, Optional.empty(), tables));
        return List.copyOf(tables.values());
    }

    /** DuckDB learns of a file when a statement names it. One that cannot be read spoils no other. */
    private Map<TableId, CatalogTable> fileTables(FileSource configured, TableGlobs globs) {
        Namespace namespace = namespace();
        Map<TableId, CatalogTable> tables = new HashMap<>();
        for (String name : configured.names()) {
            TableId id = namespace.resolve(TableId.of(name.split("\\.", -1)));
            try {
                if (globs.matches(id, namespace.database())) {
                    count(List.of(id), configured.changeToken(name), tables);
                }
            } catch (SourceException e) {
                CatalogSql.requireRefusal(e);
                tables.put(id, CatalogTable.unreadable(id));
            }
        }
        return tables;
    }

    private void count(List<TableId> ids, Optional<String> fileVersion, Map<TableId, CatalogTable> tables) {
        String counts = IntStream.range(0, ids.size())
                .mapToObj(i -> {
                    String table = ids.get(i).spelled(Syntax.DUCKDB::quote);
                    String version = fileVersion.map(Syntax.DUCKDB::literal).orElse(CHECKSUM.formatted(table));
                    return "SELECT " + i + ", count(*), " + version + " FROM " + table;
                })
                .collect(Collectors.joining(" UNION ALL "));
        source.query(counts, ids.size(), row -> {
            TableId id = ids.get(Integer.parseInt(text(row, 0)));
            tables.put(
                    id, CatalogTable.of(id, number(row, 1), ChangeToken.ofVersion(text(row, 1) + " " + text(row, 2))));
        });
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> tables) {
        return CatalogSql.columns(source, COLUMNS, tables);
    }
}
