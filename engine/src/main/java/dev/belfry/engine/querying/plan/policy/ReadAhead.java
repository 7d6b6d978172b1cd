package dev.belfry.engine.querying.plan.policy;

import static dev.belfry.engine.querying.criteria.Span.micros;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.batch.JavaRows;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.rules.sql.Syntax;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For stepping through the past, over tables that do not change meanwhile. It reads the buckets of many runs at once,
 * on a grid that has the edges of all their windows. All monitors of a replay share one instance.
 */
public final class ReadAhead implements ReadPolicy {
    private static final long CELLS_IN_MEMORY = 200_000;
    private static final int BULKY_CELLS = 20_000;
    private static final int KEYS_ASSUMED = 100;
    private static final int RUNS_SAMPLED = 50;
    private static final int FIRST_RUNS = 2_048;
    private static final int GROWTH = 16;
    private static final int MAX_FAILURES = 3;

    private final Instant until;
    private final long cellsEach;
    private final Map<String, String> readByInstant = new ConcurrentSkipListMap<>();

    /**
     * @param until the last instant that will be asked for
     * @param monitors how many share the memory
     */
    public ReadAhead(Instant until, int monitors) {
        this.until = until;
        this.cellsEach = CELLS_IN_MEMORY / Math.max(1, monitors);
    }

    public Instant until() {
        return until;
    }

    /** The names of the monitors that took a statement for some scheduled instant, and why. */
    public Map<String, String> readByInstant() {
        return Collections.unmodifiableMap(readByInstant);
    }

    /** Whether the table's rows are the same at every evaluation. */
    public static boolean isSettled(MonitorTable table) {
        return !table.sql().readsClock();
    }

    @Override
    public @Nullable Plan plan(Aggregation wanted, Held held) {
        Span span = wanted.span();
        MonitorTable table = wanted.table();
        if (table.sql().readsClock() || !table.sql().timeVariables().isEmpty()) {
            return decline(table, "its SQL uses the time of the evaluation");
        } else if (serves(held, wanted)) {
            return Plan.reuse(held);
        } else if (JavaRows.readsClock(table.monitor().what().code())) {
            return decline(table, "its Java may use `now`");
        } else if (span.end() == null || table.which().time() == null) {
            return Plan.afresh(wanted);
        } else if (!wanted.canMerge()) {
            return decline(table, "its measure is more than arithmetic over count, sum, avg, min and max");
        } else if (held.failures() >= MAX_FAILURES) {
            return decline(table, "its buckets could not be read, or only the database can put them together");
        }
        return table.monitor().schedule().latest(table.at()).equals(table.at()) ? next(wanted, held) : null;
    }

    private static boolean serves(Held held, Aggregation wanted) {
        Span span = wanted.span();
        if (held.grid() instanceof RegularGrid grid) {
            Instant start = wanted.kind() == Aggregation.Kind.NEWEST ? span.end() : span.start();
            return held.covers(span)
                    && start != null
                    && micros(start) >= firstEdge(held)
                    && grid.isEdge(start)
                    && grid.isEdge(Objects.requireNonNull(span.end()));
        }
        return held.by() != null
                && (held.span().equals(span) || wanted.table().which().time() == null);
    }

    /** For the newest rows, everything before the last read is one bucket, so no span can end inside it. */
    private static long firstEdge(Held held) {
        List<Span> joined = ((RegularGrid) held.grid()).joined();
        return joined.isEmpty() ? Long.MIN_VALUE : joined.get(0).endMicros();
    }

    private static Stream<Instant> edges(Aggregation wanted) {
        Stream<Instant> end = Stream.ofNullable(wanted.span().end());
        return wanted.kind() == Aggregation.Kind.NEWEST
                ? end
                : Stream.concat(Stream.ofNullable(wanted.span().start()), end);
    }

    private @Nullable Plan next(Aggregation wanted, Held held) {
        MonitorTable table = wanted.table();
        Span span = wanted.span();
        Instant first = edges(wanted).findFirst().orElseThrow();
        Instant end = Objects.requireNonNull(span.end());
        Duration gap = Duration.between(table.at(), table.monitor().schedule().next(table.at()));
        RegularGrid grid = grid(wanted, held, gap, first);
        Instant steadyUntil = table.time().steadyUntil(first);
        Instant last = Collections.min(
                List.of(stride(wanted, held, gap), steadyUntil, until.plus(gap).plus(gap)));
        Instant stop = grid.floor(last);
        if (stop.isBefore(end) || grid.width() < 1_000) {
            return decline(
                    table,
                    steadyUntil.equals(last)
                            ? "the clocks of its time zone change"
                            : "its window does not start on a whole millisecond");
        }
        boolean newest = wanted.kind() == Aggregation.Kind.NEWEST;
        Instant heldEnd = Objects.requireNonNullElse(held.span().end(), end);
        boolean movesOn = held.grid() instanceof RegularGrid before
                && before.joining(List.of()).equals(grid)
                && held.span().startMicros() <= span.startMicros()
                && heldEnd.isBefore(end)
                && (newest ? !table.time().steadyUntil(heldEnd).isBefore(stop) : !heldEnd.isBefore(first));
        Span read = new Span(movesOn ? heldEnd : span.start(), stop);
        RegularGrid onGrid = newest ? grid.joining(List.of(new Span(read.start(), end))) : grid;
        Span all = new Span(span.start(), stop);
        List<Aggregation> reads = parts(read, first, onGrid, table, held).stream()
                .map(part -> wanted.over(onGrid, List.of(part)))
                .toList();
        return new Plan(reads, movesOn ? new Span(newest ? heldEnd : first, stop) : null, all, null);
    }

    private static RegularGrid grid(Aggregation wanted, Held held, Duration gap, Instant first) {
        MonitorTable table = wanted.table();
        RegularGrid grid = RegularGrid.of(gap, first, table.time(), first);
        if (held.grid() instanceof RegularGrid before && before.offset() == grid.offset()) {
            grid = before.joining(List.of());
        }
        for (Instant edge : edges(wanted).toList()) {
            grid = grid.with(edge);
        }
        Instant run = table.at();
        for (int i = 0; i < RUNS_SAMPLED; i++) {
            run = table.monitor().schedule().next(run);
            grid = grid.with(first.plus(Duration.between(table.at(), run)));
        }
        return grid;
    }

    /**
     * How far to read. It grows from read to read, and shrinks after one that failed, perhaps for its size. Monitors that
     * read alike get the same answer, and so share a scan.
     */
    private Instant stride(Aggregation wanted, Held held, Duration gap) {
        long keys = wanted.keys().isEmpty()
                ? 1
                : held.by() == null ? KEYS_ASSUMED : held.cells().keys().size();
        long done = held.by() == null || held.read().length() == null
                ? 0
                : held.read().length().dividedBy(gap);
        long runs = Math.min(Math.max(GROWTH, cellsEach / Math.max(1, keys)), Math.max(FIRST_RUNS, GROWTH * done));
        Duration stride = gap.multipliedBy(Math.max(2, Long.highestOneBit(runs) >> (4 * held.failures())));
        Duration window =
                wanted.kind() == Aggregation.Kind.NEWEST ? null : wanted.span().length();
        return Objects.requireNonNull(wanted.span().end())
                .plus(window == null ? stride : Collections.max(List.of(stride, window)));
    }

    /**
     * DuckDB's driver decodes a result on one core, and its statements cost no money, so a large read is sent as two at
     * once.
     */
    private static List<Span> parts(Span read, Instant first, RegularGrid grid, MonitorTable table, Held held) {
        boolean bulky = table.monitor().what().code() != null || held.cells().size() >= BULKY_CELLS;
        long start = Math.max(read.startMicros(), micros(first));
        Instant middle = grid.floor(Span.instant(start + (read.endMicros() - start) / 2));
        return table.dialect().syntax() == Syntax.DUCKDB && bulky && micros(middle) > start
                ? List.of(new Span(read.start(), middle), new Span(middle, read.end()))
                : List.of(read);
    }

    private @Nullable Plan decline(MonitorTable table, String reason) {
        readByInstant.putIfAbsent(table.monitor().name(), reason);
        return null;
    }
}
