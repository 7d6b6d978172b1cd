package dev.belfry.engine.querying.plan.policy;

import static dev.belfry.engine.querying.criteria.Span.micros;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For a table whose change token has not moved. One read fetches the buckets of all windows until the token must be
 * confirmed, so later evaluations need no statement.
 *
 * @param earlier the windows of earlier runs, if those are asked for and not the span as a whole
 */
public record Unchanged(ChangeTokens.QuietPeriod quiet, List<Span> earlier) implements ReadPolicy {
    /** Longer than any quiet period, including the future rows that its last evaluation may see. */
    public static final Duration AHEAD = ChangeTokens.TRUSTED.plusHours(1);

    /** As far back as the looks for late rows go. */
    private static final Duration BEHIND = Duration.ofHours(27);

    private static final Duration PAUSE = Duration.ofDays(1);
    private static final int MAX_BUCKETS = 5_000;
    private static final int MAX_CELLS = 300_000;

    /** Whether held cells could answer it at a later time. */
    public static boolean suits(Aggregation wanted) {
        return isTimeless(wanted)
                || (wanted.span().end() != null
                        && (wanted.span().start() != null || wanted.kind() == Aggregation.Kind.NEWEST)
                        && wanted.canMerge());
    }

    @Override
    public @Nullable Plan plan(Aggregation wanted, Held held) {
        boolean valid = held.by() instanceof Unchanged last && last.quiet.equals(quiet);
        if (isTimeless(wanted)) {
            return valid ? Plan.reuse(held) : Plan.afresh(wanted);
        }
        List<Instant> edges = edges(wanted);
        RegularGrid before = valid && held.grid() instanceof RegularGrid grid ? grid : null;
        if (before != null && held.covers(wanted.span()) && edges.stream().allMatch(edge -> isUsable(edge, before))) {
            return Plan.reuse(held);
        }
        return held.failedWithin(PAUSE, wanted.table().at()) || !recurs(wanted) ? null : read(wanted, edges, before);
    }

    @Override
    public Held review(Aggregation wanted, Held before, Held after) {
        return after.cells().size() > MAX_CELLS ? after.failed(wanted.table().at()) : after;
    }

    /**
     * Whether later runs will ask for similar spans. They will not after a run off schedule, or for a slice of the
     * past.
     */
    private boolean recurs(Aggregation wanted) {
        MonitorTable table = wanted.table();
        boolean scheduled = table.monitor().schedule().latest(table.at()).equals(table.at());
        boolean present = wanted.span().endMicros()
                >= micros(table.at().minus(table.which().lag()));
        return !earlier.isEmpty() || (present && (scheduled || wanted.kind() == Aggregation.Kind.NEWEST));
    }

    private @Nullable Plan read(Aggregation wanted, List<Instant> edges, @Nullable RegularGrid before) {
        MonitorTable table = wanted.table();
        Instant first = Collections.min(edges);
        RegularGrid grid =
                before != null ? before.joining(List.of()) : RegularGrid.of(step(wanted), first, table.time(), first);
        for (Instant edge : edges) {
            grid = grid.with(edge);
        }
        Instant stop = grid.floor(Collections.max(List.of(table.at().plus(AHEAD), Collections.max(edges)))
                .plus(step(wanted)));
        Span all = new Span(wanted.span().start(), stop);
        if (wanted.kind() == Aggregation.Kind.NEWEST) {
            grid = grid.joining(List.of(
                    new Span(all.start(), grid.floor(Collections.min(List.of(first, table.at()))))));
        } else {
            Duration window = Objects.requireNonNullElse(table.monitor().what().window(), Duration.ZERO);
            Instant firstEnd = table.at().minus(table.which().lag()).minus(earlier.isEmpty() ? Duration.ZERO : BEHIND);
            first = grid.floor(Collections.min(List.of(first, firstEnd.minus(window))));
            all = new Span(first, stop);
            grid = joined(grid, grid.floor(stop.minus(table.which().lag()).minus(window)), grid.floor(firstEnd), edges);
            if (grid.cellsPerKey(all) > MAX_BUCKETS) {
                return null;
            }
        }
        boolean sameClock =
                table.time().steadyUntil(first).isAfter(stop) && table.time().offsetAt(first) == grid.offset();
        return sameClock ? Plan.afresh(wanted.over(grid, List.of(all))) : null;
    }

    /** No edge reaches the middle of a long window during the quiet period, so that is read as one bucket. */
    private static RegularGrid joined(RegularGrid grid, Instant lastStart, Instant firstEnd, List<Instant> edges) {
        if (!lastStart.isBefore(firstEnd)) {
            return grid;
        }
        RegularGrid joined = grid.joining(List.of(new Span(lastStart, firstEnd)));
        return edges.stream().allMatch(edge -> isUsable(edge, joined)) ? joined : grid;
    }

    /** The newest row that can be seen depends on the second at which the table is read. */
    private static Duration step(Aggregation wanted) {
        Schedule schedule = wanted.table().monitor().schedule();
        Instant at = wanted.table().at();
        return wanted.kind() == Aggregation.Kind.NEWEST
                ? Duration.ofSeconds(1)
                : Duration.between(schedule.latest(at), schedule.next(at));
    }

    private List<Instant> edges(Aggregation wanted) {
        return wanted.kind() == Aggregation.Kind.NEWEST
                ? List.of(Objects.requireNonNull(wanted.span().end()))
                : (earlier.isEmpty() ? Stream.of(wanted.span()) : earlier.stream())
                        .flatMap(span -> Stream.of(span.start(), span.end()))
                        .filter(Objects::nonNull)
                        .toList();
    }

    private static boolean isUsable(Instant edge, RegularGrid grid) {
        return grid.isEdge(edge)
                && grid.joined().stream()
                        .noneMatch(span -> span.startMicros() < micros(edge) && micros(edge) < span.endMicros());
    }

    private static boolean isTimeless(Aggregation wanted) {
        return wanted.span().equals(Span.ALL) || wanted.table().which().time() == null;
    }
}
