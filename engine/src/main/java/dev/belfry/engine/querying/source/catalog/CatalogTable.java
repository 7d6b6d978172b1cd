package dev.belfry.engine.querying.source.catalog;

import dev.belfry.rules.model.TableId;
import org.jspecify.annotations.Nullable;

/**
 * A table as its catalog lists it.
 *
 * @param rows an estimate; null if the catalog has none
 * @param token shows when rows are written; null if the catalog cannot tell
 * @param definition changes whenever the columns may have; null if only reading them can tell
 */
public record CatalogTable(
        TableId id,
        Kind kind,
        boolean readable,
        @Nullable Long rows,
        @Nullable ChangeToken token,
        @Nullable String definition,
        @Nullable Inserts inserts) {

    /**
     * The database's count of the rows that were ever inserted.
     *
     * @param table changes when a new table takes the name, and counts from 0
     */
    public record Inserts(String table, long count) {
        /** Null if the count was reset, or lost a partition's share. */
        public @Nullable Long since(Inserts earlier) {
            long before = table.equals(earlier.table) ? earlier.count : 0;
            return count < before ? null : count - before;
        }
    }

    /** For a catalog that does not count inserts. */
    public CatalogTable(
            TableId id,
            Kind kind,
            boolean readable,
            @Nullable Long rows,
            @Nullable ChangeToken token,
            @Nullable String definition) {
        this(id, kind, readable, rows, token, definition, null);
    }

    static CatalogTable view(TableId id) {
        return new CatalogTable(id, Kind.VIEW, true, null, null, null);
    }

    public enum Kind {
        /** Holds its own rows, as a materialized view does too. */
        TABLE,
        /** Its rows are elsewhere, as those of a foreign or external table are too. */
        VIEW
    }
}
