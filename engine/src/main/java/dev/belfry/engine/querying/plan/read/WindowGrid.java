package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.Windows.Window;
import dev.belfry.engine.querying.plan.cells.RegularGrid;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * The coarsest regular grid on which some windows begin and end, so that one read of its buckets answers them all.
 *
 * @param spans what has to be read; in order, and apart
 */
record WindowGrid(List<Window> windows, RegularGrid grid, List<Span> spans) {
    /** A stretch in which no window begins or ends is read as one bucket, or not at all, if it is a tenth of the whole. */
    private static final int WORTH_JOINING = 10;

    static Optional<WindowGrid> of(List<Window> windows, TimeColumn time) {
        if (windows.isEmpty()) {
            return Optional.empty();
        }
        long[] edges = windows.stream()
                .flatMapToLong(window ->
                        LongStream.of(window.span().startMicros(), window.span().endMicros()))
                .sorted()
                .toArray();
        long length = edges[edges.length - 1] - edges[0];
        Instant first = Span.instant(edges[0]);
        RegularGrid grid = RegularGrid.of(Duration.of(length, ChronoUnit.MICROS), first, time, first);
        List<Span> joined = new ArrayList<>();
        List<Span> spans = new ArrayList<>();
        for (int i = 1; i < edges.length; i++) {
            grid = grid.with(Span.instant(edges[i]));
            if (edges[i] - edges[i - 1] > length / WORTH_JOINING) {
                Span stretch = new Span(Span.instant(edges[i - 1]), Span.instant(edges[i]));
                if (windows.stream().anyMatch(window -> window.span().overlaps(stretch))) {
                    joined.add(stretch);
                } else {
                    spans.add(new Span(first, stretch.start()));
                    first = Span.instant(edges[i]);
                }
            }
        }
        spans.add(new Span(first, Span.instant(edges[edges.length - 1])));
        long width = grid.width();
        joined.removeIf(stretch -> stretch.endMicros() - stretch.startMicros() <= width);
        return Optional.of(new WindowGrid(windows, grid.joining(joined), spans));
    }

    Span hull() {
        return spans.stream().reduce(Span::hull).orElseThrow();
    }
}
