package dev.belfry.engine.querying.plan.policy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.cells.PeriodGrid;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.util.List;

/** The cells of every aggregation, within one bound on their memory. Losing any of it costs only time. */
final class CellCache {
    private static final int BYTES_FOR_AN_ENTRY = 500;
    private static final int BYTES_FOR_A_KEY = 200;
    private static final int BYTES_FOR_A_CELL = 50;

    /** A period also takes room, with or without rows, in what the criteria work out from it. */
    private static final int BYTES_FOR_A_PERIOD = 30;

    private static final Duration UNUSED = Duration.ofDays(2);

    /** Tells apart the aggregations of one monitor. */
    record Topic(
            MonitorId monitor, Class<?> policy, Statement.Purpose purpose, List<MeasureSql> measures, Object part) {
        static Topic of(Aggregation wanted, ReadPolicy policy) {
            Span span = wanted.span();
            // Gaps are read in slices that must all be kept. Any other span replaces the one before it.
            Object part =
                    wanted.grid() instanceof TimeGrid.Gaps ? span : List.of(span.start() == null, span.end() == null);
            return new Topic(
                    wanted.table().monitor().id(), policy.getClass(), wanted.purpose(), wanted.measures(), part);
        }
    }

    private record Entry(Monitor monitor, Held held) {}

    private final Cache<Topic, Entry> entries = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 3)
            .weigher((Topic topic, Entry entry) -> bytes(entry.held()))
            .expireAfterAccess(UNUSED)
            .executor(Runnable::run)
            .build();

    /** What was read for another version of the monitor does not count. */
    Held get(Topic topic, Monitor monitor) {
        Entry entry = entries.getIfPresent(topic);
        return entry != null && entry.monitor().equals(monitor) ? entry.held() : Held.NOTHING;
    }

    void put(Topic topic, Monitor monitor, Held held) {
        entries.put(topic, new Entry(monitor, held));
    }

    private static int bytes(Held held) {
        long periods = held.grid() instanceof PeriodGrid grid ? grid.cellsPerKey(held.span()) : 0;
        long bytes = BYTES_FOR_AN_ENTRY
                + held.cells().keys().size() * (BYTES_FOR_A_KEY + BYTES_FOR_A_PERIOD * periods)
                + (long) BYTES_FOR_A_CELL * held.cells().size();
        return (int) Math.min(Integer.MAX_VALUE, bytes);
    }
}
