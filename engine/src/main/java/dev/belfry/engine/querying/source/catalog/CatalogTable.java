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
        @Nullable String definition) {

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
