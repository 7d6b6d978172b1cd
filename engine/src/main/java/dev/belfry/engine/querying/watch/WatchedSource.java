package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.rules.model.TableId;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** All that {@code watch} asks of a source. Each method may throw a {@code SourceException}. */
public interface WatchedSource {
    Catalog catalog();

    long count(TableId table);

    /**
     * The table's rows from one instant through the other, by the five minutes in which a column says that they were
     * loaded. Empty if the column is no timestamp, or if the scan would be too costly.
     *
     * @param zone of a column that has none
     */
    List<Load> loads(CatalogTable table, String column, ZoneId zone, Instant from, Instant until);
}
