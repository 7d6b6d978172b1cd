package dev.belfry.engine.querying.source.catalog;

import dev.belfry.rules.model.TableId;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as its catalog lists it.
 *
 * @param rows an estimate; null if the catalog has none, as for a view
 * @param token shows when rows are written; null if the catalog cannot tell
 * @param definition changes whenever the columns may have; null if only reading them can tell
 * @param inserts null if the catalog does not count them
 */
public record CatalogTable(
        TableId id,
        boolean readable,
        @Nullable Long rows,
        @Nullable ChangeToken token,
        @Nullable String definition,
        @Nullable Inserts inserts) {
    /**
     * The database's count of the rows that were ever inserted.
     *
     * @param table changes when a new table takes the name, and counts from 0
     * @param writer an open transaction whose writes are not counted yet; null if there is none
     */
    public record Inserts(
            String table, long count, @Nullable String writer) {
        /** Null if the count was reset, or lost a partition's share. */
        public @Nullable Long since(Inserts earlier) {
            long before = table.equals(earlier.table) ? earlier.count : 0;
            return count < before ? null : count - before;
        }

        public boolean hasSameWriterAs(Inserts earlier) {
            return writer != null && writer.equals(earlier.writer);
        }
    }

    public static CatalogTable of(TableId id, @Nullable Long rows, ChangeToken token) {
        return new CatalogTable(id, true, rows, token, null, null);
    }

    /** A view, or a table of whose rows the catalog says nothing. */
    static CatalogTable withoutRows(TableId id) {
        return new CatalogTable(id, true, null, null, null, null);
    }

    static CatalogTable unreadable(TableId id) {
        return new CatalogTable(id, false, null, null, null, null);
    }
}
