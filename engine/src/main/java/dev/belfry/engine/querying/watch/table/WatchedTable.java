package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.source.catalog.CatalogTable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code watch} monitor remembers of one table. It is stored as JSON, with all its parts.
 *
 * @param established whether it has been there for two evaluations, or since the monitor's first
 * @param seeded whether its past has been looked for
 * @param missingSince when the catalog first lacked it; null while it is there
 * @param shape null until its columns are read
 * @param writes null if the catalog does not show them
 * @param size null, like {@code day}, if the catalog has no count
 */
public record WatchedTable(
        boolean readable,
        boolean established,
        boolean seeded,
        @Nullable Instant missingSince,
        @Nullable Shape shape,
        @Nullable Writes writes,
        @Nullable Size size,
        @Nullable Day day,
        Growth growth) {

    /** What the catalog alone tells of a table. */
    public static WatchedTable firstSight(CatalogTable table, Instant now) {
        return new WatchedTable(
                table.readable(),
                false,
                false,
                null,
                null,
                table.token() == null ? null : Writes.first(table.token(), now),
                table.rows() == null ? null : Size.first(table.rows()),
                null,
                Growth.NONE);
    }
}
