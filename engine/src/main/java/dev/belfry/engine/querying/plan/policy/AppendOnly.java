package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.measure.Merging;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the buckets that can no longer change, so that only a window's two edges are read. Now and then the whole
 * window is read again, to check that those buckets really did not change. All monitors share one instance.
 */
public final class AppendOnly implements ReadPolicy {
    private static final Duration SHORTEST_WINDOW = Duration.ofMinutes(10);
    private static final int FEWEST_BUCKETS = 128;
    private static final int READS_BETWEEN_CHECKS = 12;
    private static final int MAX_CELLS = 300_000;
    private static final Duration PAUSE = Duration.ofDays(1);

    /** A row is often stamped a moment before it commits, also where {@code lag} says 0. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private final Map<MonitorId, BrokenPromise> broken = new ConcurrentHashMap<>();

    public static boolean suits(Aggregation wanted) {
        MonitorTable table = wanted.table();
        Duration length = wanted.span().length();
        return table.which().appendOnly()
                && length != null
                && length.compareTo(SHORTEST_WINDOW) >= 0
                && table.which().time() != null
                && table.time().kind() != Column.Kind.DATE
                && !table.time().isLocal()
                && table.dialect().syntax() != Syntax.ANSI
                && table.monitor().what().code() == null
                && table.sql().steady()
                && wanted.canMerge();
    }

    public List<BrokenPromise> brokenPromises(Instant now) {
        broken.values().removeIf(promise -> now.isAfter(promise.found().plus(PAUSE)));
        return List.copyOf(broken.values());
    }

    @Override
    public @Nullable Plan plan(Aggregation wanted, Held held) {
        MonitorTable table = wanted.table();
        Instant start = Objects.requireNonNull(wanted.span().start());
        Instant end = Objects.requireNonNull(wanted.span().end());
        Duration length = Duration.between(start, end);
        if (held.failedWithin(PAUSE, table.at())) {
            return null;
        }
        // Buckets only help a later evaluation. There may be none after the first, and windows that hardly overlap
        // share few buckets.
        if (held.by() == null
                || Duration.between(held.readAt(), table.at()).abs().compareTo(length.dividedBy(2)) > 0) {
            return Plan.afresh(wanted);
        }
        Duration width = Duration.ofSeconds(Long.highestOneBit(length.toSeconds() / FEWEST_BUCKETS));
        RegularGrid grid = RegularGrid.of(width, Instant.EPOCH, table.time(), start);
        Instant first = grid.floor(start.minusNanos(1_000)).plus(width);
        Instant settled = Collections.min(
                List.of(end, table.at().minus(table.which().lag()).minus(GRACE)));
        Span sealed = new Span(first, Collections.max(List.of(first, grid.floor(settled))));
        Instant next = Collections.min(
                List.of(Objects.requireNonNull(held.span().end()), Objects.requireNonNull(sealed.end())));
        if (!grid.equals(held.grid()) || !held.span().contains(first) || isCheckDue(held, table)) {
            return new Plan(List.of(wanted.over(grid, wanted.spans())), null, sealed, null);
        }
        return Plan.keeping(sealed, wanted.over(grid, List.of(new Span(start, first), new Span(next, end))), sealed);
    }

    /** Checks are aligned to the clock, so that monitors which share a scan are checked together. */
    private static boolean isCheckDue(Held held, MonitorTable table) {
        Duration gap = Duration.between(held.readAt(), table.at()).abs();
        long interval = TimeUnit.HOURS.toSeconds(1 + Math.max(0, gap.toSeconds() * READS_BETWEEN_CHECKS - 1) / 3_600);
        return table.at().getEpochSecond() / interval != held.wholeAt().getEpochSecond() / interval;
    }

    @Override
    public Held review(Aggregation wanted, Held before, Held after) {
        MonitorTable table = wanted.table();
        boolean checked = after.wholeAt().equals(table.at())
                && after.grid() instanceof RegularGrid
                && after.grid().equals(before.grid());
        OptionalLong changed = checked ? firstChange(before, after) : OptionalLong.empty();
        changed.ifPresent(time -> broken.put(table.monitor().id(), promiseBroken(table, Span.instant(time))));
        return changed.isPresent() || after.cells().size() > MAX_CELLS ? after.failed(table.at()) : after;
    }

    private static OptionalLong firstChange(Held before, Held after) {
        LongPredicate sealed =
                start -> before.span().contains(start) && after.span().contains(start);
        Map<Map.Entry<Key, Long>, @Nullable Object[]> old = byPlace(before.cells(), sealed);
        Map<Map.Entry<Key, Long>, @Nullable Object[]> now = byPlace(after.cells(), sealed);
        return Stream.concat(old.keySet().stream(), now.keySet().stream())
                .filter(place -> !agree(old.get(place), now.get(place)))
                .mapToLong(Map.Entry::getValue)
                .min();
    }

    private static Map<Map.Entry<Key, Long>, @Nullable Object[]> byPlace(Cells cells, LongPredicate wanted) {
        Map<Map.Entry<Key, Long>, @Nullable Object[]> all = new HashMap<>();
        cells.forEach((key, cell) -> {
            if (wanted.test(cells.start(cell))) {
                all.put(Map.entry(key, cells.start(cell)), cells.values(cell));
            }
        });
        return all;
    }

    private static boolean agree(@Nullable Object @Nullable [] some, @Nullable Object @Nullable [] others) {
        return some != null
                && others != null
                && IntStream.range(0, some.length).allMatch(i -> Merging.isSame(some[i], others[i]));
    }

    private static BrokenPromise promiseBroken(MonitorTable table, Instant changed) {
        Which which = table.which();
        String message = ("`append_only` does not hold for %s: rows of about %s were added, changed or deleted after"
                        + " their `lag` of %s. It is read in full for a day; raise `lag` or remove `append_only`")
                .formatted(
                        which.from() instanceof Which.Table name ? name.sql() : "the query",
                        Words.time(changed, ZoneOffset.UTC),
                        Durations.format(which.lag()));
        return new BrokenPromise(table.monitor(), table.at(), message);
    }
}
