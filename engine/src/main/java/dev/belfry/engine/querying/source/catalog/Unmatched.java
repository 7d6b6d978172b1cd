package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.yaml.Spelling;
import java.util.List;
import java.util.Objects;

/** Says why a glob finds no table that Belfry may read. */
public final class Unmatched {
    private static final int MOST_NAMED = 5;

    private Unmatched() {}

    /** Lists the whole catalog, so call it only for such a glob. */
    public static String cause(TableId glob, Catalog catalog) {
        String own = catalog.namespace().database();
        List<CatalogTable> all =
                catalog.tables(new TableGlobs(List.of(new TableId(glob.database(), "*", "*")), List.of()));
        List<CatalogTable> matching = all.stream()
                .filter(table -> TableGlobs.matches(glob, table.id(), own))
                .toList();
        if (!matching.isEmpty()) {
            return matching.stream().anyMatch(CatalogTable::readable)
                    ? "\"except\" leaves out every table that \"" + glob + "\" matches"
                    : "Belfry may read none of the tables that \"" + glob + "\" matches; grant SELECT on them";
        }
        List<String> schemas = all.stream()
                .map(table -> table.id().schema())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<String> nearest = Spelling.byLikeness(Objects.requireNonNullElse(glob.schema(), glob.name()), schemas);
        return "\"" + glob + "\" matches no table; "
                + (nearest.isEmpty()
                        ? "Belfry sees no table at all there, so check its grants"
                        : "the nearest schemas are " + Words.listed(nearest, MOST_NAMED));
    }
}
