package dev.belfry.engine.querying.plan.policy;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.cells.Cells;
import dev.belfry.engine.querying.plan.cells.TimeGrid;
import dev.belfry.engine.querying.plan.scan.Aggregation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the cache holds of one aggregation.
 *
 * @param span what the cells stand for
 * @param read what was read last, by the evaluation at {@code readAt}
 * @param wholeAt when all of it was last read
 * @param by the policy that used it last; null if nothing is held
 * @param failures how often its buckets could not be read or merged, last at {@code readAt}
 */
public record Held(
        Cells cells,
        TimeGrid grid,
        Span span,
        Span read,
        Instant readAt,
        Instant wholeAt,
        @Nullable ReadPolicy by,
        int failures) {
    private static final Span NEVER = new Span(Instant.EPOCH, Instant.EPOCH);

    static final Held NOTHING =
            new Held(Cells.none(), TimeGrid.Whole.SPAN, NEVER, NEVER, Instant.EPOCH, Instant.EPOCH, null, 0);

    public boolean covers(Span wanted) {
        return by != null && span.startMicros() <= wanted.startMicros() && wanted.endMicros() <= span.endMicros();
    }

    /** Whether its buckets failed less than this long ago. */
    public boolean failedWithin(Duration time, Instant at) {
        return by == null && failures > 0 && Duration.between(readAt, at).abs().compareTo(time) < 0;
    }

    Held failed(Instant at) {
        return new Held(Cells.none(), TimeGrid.Whole.SPAN, NEVER, NEVER, at, at, null, failures + 1);
    }

    Held usedBy(ReadPolicy policy) {
        return new Held(cells, grid, span, read, readAt, wholeAt, policy, failures);
    }

    /** @param fresh what the plan's reads gave */
    Held after(ReadPolicy policy, ReadPolicy.Plan plan, Cells fresh) {
        Aggregation first = plan.reads().get(0);
        List<Span> spans =
                plan.reads().stream().flatMap(each -> each.spans().stream()).toList();
        Span kept = plan.kept();
        // A key's last row before the kept span may still be its newest, so that cell is kept too.
        boolean keepsLast = first.kind() == Aggregation.Kind.NEWEST;
        Cells all = kept == null
                ? fresh
                : cells.replaced(
                        (start, next) -> (kept.contains(start)
                                        || (keepsLast && start < kept.startMicros() && next >= kept.startMicros()))
                                && spans.stream().noneMatch(span -> span.contains(start)),
                        fresh);
        Instant at = first.table().at();
        return new Held(
                all,
                first.grid(),
                plan.span(),
                spans.stream().reduce(Span::hull).orElseThrow(),
                at,
                kept == null ? at : wholeAt,
                policy,
                failures);
    }
}
