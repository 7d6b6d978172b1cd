package dev.belfry.engine.querying.source.catalog;

import static dev.belfry.engine.querying.source.catalog.CatalogSql.number;
import static dev.belfry.engine.querying.source.catalog.CatalogSql.text;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads {@code information_schema}. It gives no {@link #tokens}: a table's time of update counts whole seconds, and may
 * be that of a transaction's start, so two commits can leave the same one.
 */
record MySqlCatalog(Source source) implements Catalog {
    private static final String TABLES = """
            SELECT table_schema, table_name, table_type, table_rows, create_time, FLOOR(UNIX_TIMESTAMP(update_time))
            FROM information_schema.tables
            WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
              AND table_type NOT IN ('SEQUENCE', 'TEMPORARY') AND\s""";

    private static final String COLUMNS = """
            SELECT NULL, table_schema, table_name, column_name, column_type FROM information_schema.columns
            WHERE table_schema IN (%s) ORDER BY ordinal_position""";

    @Override
    public Namespace namespace() {
        return CatalogSql.namespace(source, "SELECT NULL, DATABASE()");
    }

    @Override
    public List<CatalogTable> tables(TableGlobs globs) {
        List<CatalogTable> tables = new ArrayList<>();
        source.query(TABLES + CatalogSql.schemaFilter(source, "table_schema", globs), MAX_TABLES, row -> {
            TableId id = new TableId(null, text(row, 0), text(row, 1));
            if (globs.matches(id, null)) {
                ChangeToken token = new ChangeToken(text(row, 4), CatalogSql.count(row, 5), "");
                tables.add(
                        text(row, 2).equals("VIEW")
                                ? CatalogTable.withoutRows(id)
                                : CatalogTable.of(id, number(row, 3), token));
            }
        });
        return tables;
    }

    /** MySQL checks the grants before it looks for a table, and keeps them when a table is dropped. */
    @Override
    public Absence absence(TableId table) {
        try {
            source.queryUnlessLocked("SELECT 1 FROM " + table.spelled(Syntax.MYSQL::quote) + " LIMIT 0", 0, row -> {});
        } catch (SourceException e) {
            if (String.valueOf(e.getMessage()).contains("SELECT command denied")) {
                return Absence.FORBIDDEN;
            }
        }
        return Absence.DROPPED;
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> tables) {
        return CatalogSql.columns(source, COLUMNS, tables);
    }
}
