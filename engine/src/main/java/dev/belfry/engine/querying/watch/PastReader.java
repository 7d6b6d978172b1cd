package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.rhythm.Rhythm;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.watch.table.Cycle;
import dev.belfry.engine.querying.watch.table.TableCheck;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fills a table's history once, from the database's own record of writes or from a column of load times. */
public record PastReader(Cycle cycle, WatchedSource source, TableHistory history) {
    private static final Logger LOG = LoggerFactory.getLogger(PastReader.class);

    /** Columns that loaders add. One such as created_at may be the time of an event, which has another rhythm. */
    private static final List<String> LOAD_TIMES = List.of(
            "_loaded_at",
            "loaded_at",
            "_etl_loaded_at",
            "etl_loaded_at",
            "_ingested_at",
            "ingested_at",
            "_inserted_at",
            "load_timestamp",
            "_fivetran_synced",
            "_airbyte_extracted_at",
            "_airbyte_emitted_at",
            "_sdc_batched_at");

    private static final int TABLES_PER_CYCLE = 500;

    /** Past this, the other tables wait for a later evaluation. */
    private static final Duration TIME_PER_CYCLE = Duration.ofSeconds(10);

    /** A table that has not loaded for this long was retired before Belfry first saw it, so its past is ignored. */
    private static final Duration GIVEN_UP = Duration.ofDays(35);

    /** The column that {@code time} names, or else an evident load time. */
    public static Optional<String> loadTime(Which which, Collection<String> columns) {
        return Stream.concat(
                        Stream.ofNullable(which.time()).flatMap(time -> Names.label(time).stream()),
                        LOAD_TIMES.stream())
                .flatMap(name -> columns.stream().filter(name::equalsIgnoreCase))
                .findFirst();
    }

    /** @return the tables whose history has grown */
    List<TableId> read(List<TableCheck> all) {
        List<TableCheck> tables = all.stream()
                .filter(TableCheck::needsPast)
                .limit(TABLES_PER_CYCLE)
                .toList();
        if (tables.isEmpty()) {
            return List.of();
        }
        Instant from = cycle.at().minus(Rhythm.USUAL_REACH);
        Map<TableId, List<Load>> recorded = recorded(tables, from);
        List<TableId> filled = new ArrayList<>();
        long started = System.nanoTime();
        for (TableCheck table : tables) {
            List<Load> known = recorded.getOrDefault(table.id(), List.of());
            if (!known.isEmpty()) {
                // The record is hours behind, so it does not show the last load.
                take(table, known, false, filled);
            } else if (System.nanoTime() - started < TIME_PER_CYCLE.toNanos()) {
                fromColumn(table, from).ifPresent(loads -> take(table, loads, true, filled));
            }
        }
        history.flush();
        return filled;
    }

    private void take(TableCheck table, List<Load> loads, boolean showsLastLoad, List<TableId> filled) {
        Optional<Instant> last = loads.stream()
                .map(Load::at)
                .max(Comparator.naturalOrder())
                .filter(at -> at.plus(GIVEN_UP).isAfter(cycle.at()));
        if (last.isEmpty()) {
            table.setPast(List.of(), null);
            return;
        }
        history.add(table.id(), loads, cycle.at());
        filled.add(table.id());
        table.setPast(loads, showsLastLoad ? last.get() : null);
    }

    private Map<TableId, List<Load>> recorded(List<TableCheck> tables, Instant from) {
        try {
            return source.catalog().loads(tables.stream().map(TableCheck::id).toList(), from);
        } catch (SourceException e) {
            return withoutPast("the tables of " + cycle.monitor().name(), e, Map.of());
        }
    }

    /** Empty while the table is locked, so that it is tried again. */
    private Optional<List<Load>> fromColumn(TableCheck table, Instant from) {
        Which which = cycle.monitor().which();
        try {
            return loadTime(which, table.columns().keySet())
                    .map(column -> source.loads(table.listed(), column, which.zone(), from, cycle.at()))
                    .or(() -> Optional.of(List.of()));
        } catch (SourceException e) {
            return e.kind() == SourceException.Kind.LOCKED
                    ? Optional.empty()
                    : withoutPast(table.id().toString(), e, Optional.of(List.of()));
        }
    }

    private static <T> T withoutPast(String what, SourceException failure, T nothing) {
        if (failure.kind() == SourceException.Kind.UNREACHABLE) {
            throw failure;
        }
        LOG.warn("the past of {} cannot be read, so learning starts now: {}", what, failure.getMessage());
        return nothing;
    }
}
