package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.source.catalog.CatalogTable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code watch} monitor remembers of one table. It is stored as JSON, with all its parts.
 *
 * @param pastRead whether its past has been looked for
 * @param missingSince when the catalog first lacked it; null while it is there
 * @param shape null until its columns are read
 * @param writes null if the catalog does not show them
 * @param size null, like {@code day}, if the catalog has no count
 */
public record WatchedTable(
        boolean readable,
        boolean pastRead,
        @Nullable Instant missingSince,
        @Nullable TableColumns shape,
        @Nullable Writes writes,
        @Nullable Size size,
        @Nullable Day day,
        Growth growth) {

    static final WatchedTable UNSEEN = new WatchedTable(true, false, null, null, null, null, null, Growth.NONE);

    /** What the catalog alone tells of a table. */
    public static WatchedTable firstSight(CatalogTable table, Instant now) {
        return new WatchedTable(
                table.readable(),
                false,
                null,
                null,
                table.token() == null ? null : Writes.first(table.token(), now),
                table.rows() == null ? null : Size.of(table.rows(), Reloads.NONE),
                null,
                Growth.NONE);
    }

    WatchedTable absent(boolean mayRead, @Nullable Instant since) {
        return new WatchedTable(mayRead, pastRead, since, shape, writes, size, day, growth);
    }
}
