package dev.belfry.engine.querying.source.catalog;

import dev.belfry.rules.model.TableId;
import org.jspecify.annotations.Nullable;

/** A source's own database and default schema. Either is null if it has none. */
public record Namespace(@Nullable String database, @Nullable String schema) {
    /** The one id of a table: it has its schema, and its database only if that is not the source's own. */
    public TableId resolve(TableId table) {
        String named = table.database();
        return new TableId(
                named == null || named.equalsIgnoreCase(database) ? null : named,
                table.schema() == null ? schema : table.schema(),
                table.name());
    }
}
