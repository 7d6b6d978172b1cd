package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds how a dotted name is spelled within a table's JSON objects, whose keys have a letter case and may hold dots. */
final class NestedKeys {
    private final StoreNames names;
    private final Map<String, String> found = new ConcurrentHashMap<>();

    NestedKeys(StoreNames names) {
        this.names = names;
    }

    /** The JSON path of a dotted name in lower case, within this column. Empty if no row has it. */
    Optional<String> path(DuckDbStatements duck, StoredColumn column, String wanted) throws SQLException {
        String name = column.field().key() + "." + wanted;
        if (!found.containsKey(name)) {
            // Taking a document apart is slow, so it is done only for those that have the word.
            String sql = """
                    SELECT fullkey FROM (SELECT TRY_CAST(%1$s AS JSON) AS document FROM %2$s WHERE contains(lower(%1$s), %3$s)),
                        json_tree(document)
                    WHERE lower(replace(fullkey, '"', '')) = %4$s LIMIT 1""".formatted(
                            StoredColumn.cell(column.slot()),
                            names.rows(),
                            DuckDbStatements.text(wanted.substring(wanted.lastIndexOf('.') + 1) + '"'),
                            DuckDbStatements.text("$." + wanted));
            duck.rows(sql).forEach(row -> found.put(name, row.get(0)));
        }
        return Optional.ofNullable(found.get(name));
    }
}
