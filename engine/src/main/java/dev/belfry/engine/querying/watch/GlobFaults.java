package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.Unmatched;
import dev.belfry.engine.querying.watch.table.WatchedTable;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The globs that find no table to watch, each with the cause. Where many tables vanish at once, a lost grant is likelier
 * than so many drops, so none of them is judged.
 */
record GlobFaults(Map<TableId, String> causes, @Nullable String ownDatabase) {
    /** Up to so many tables of a glob may all have been dropped, as long as the catalog still shows others. */
    private static final int FEW = 5;

    static GlobFaults find(
            TableGlobs globs,
            List<CatalogTable> listed,
            Map<TableId, WatchedTable> known,
            Catalog catalog,
            @Nullable String own) {
        Map<TableId, String> causes = new LinkedHashMap<>();
        for (TableId glob : globs.included()) {
            if (listed.stream().anyMatch(table -> table.readable() && TableGlobs.matches(glob, table.id(), own))) {
                continue;
            }
            long had = known.entrySet().stream()
                    .filter(table -> table.getValue().readable() && TableGlobs.matches(glob, table.getKey(), own))
                    .count();
            boolean forbidden = listed.stream().anyMatch(table -> TableGlobs.matches(glob, table.id(), own));
            boolean dropped = had > 0 && !forbidden && had <= (listed.isEmpty() ? 1 : FEW);
            if (!dropped) {
                String before = had == 0
                        ? ""
                        : ". Its " + Words.count(had, "table") + " will be judged again once that is mended";
                causes.put(glob, Unmatched.cause(glob, catalog) + before);
            }
        }
        return new GlobFaults(causes, own);
    }

    boolean cover(TableId table) {
        return causes.keySet().stream().anyMatch(glob -> TableGlobs.matches(glob, table, ownDatabase));
    }
}
