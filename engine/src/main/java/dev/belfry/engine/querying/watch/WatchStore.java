package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.watch.table.WatchedTable;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.TableId;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * What {@code watch} monitors remember. It is saved before their verdicts are recorded. That loses no page, since a
 * breach stays one until the table or an acknowledgement ends it.
 */
public interface WatchStore {
    /** @param addedColumns in words, for the timeline */
    record Changes(
            Instant at, Map<TableId, WatchedTable> tables, Set<TableId> forgotten, Map<TableId, String> addedColumns) {}

    Map<TableId, WatchedTable> tables(MonitorId monitor);

    void save(MonitorId monitor, Changes changes);

    SeriesStore series();

    /** Whether there will be later evaluations, for which it is worth reading a table's past. */
    default boolean lasts() {
        return true;
    }
}
