package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Makes the files of one table readable in a locked DuckDB, as the views of its {@link StoreNames}. */
interface Loader {
    /**
     * Brings the views up to date in one transaction, so that a statement under way sees the old rows or the new ones.
     *
     * @return whether their columns may have changed
     */
    boolean load(DuckDbStatements duck) throws IOException, SQLException;

    /** Empty where DuckDB reads the files itself. */
    default List<StoredColumn> columns() {
        return List.of();
    }

    /** What the operators should know, though the table can be read. */
    default List<String> warnings() {
        return List.of();
    }

    default boolean isWrittenAsLog() {
        return false;
    }
}
