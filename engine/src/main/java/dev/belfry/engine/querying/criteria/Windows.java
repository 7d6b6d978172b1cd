package dev.belfry.engine.querying.criteria;

import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * The windows of a monitor's earlier runs.
 *
 * @param spans in which the runs were scheduled; in order, and not overlapping
 * @param untilRun whether a window ends at its run and reaches back to the run before, as a predicate's does
 * @param everyRun whether they are asked for at every evaluation
 * @param most how many may be judged. Past that, only enough to cover every row are, and then only the newest
 */
public record Windows(
        Schedule schedule,
        List<Span> spans,
        Duration length,
        Duration lag,
        boolean untilRun,
        boolean everyRun,
        int most) {

    /** @param before the run that was judged before it, or would have been */
    public record Window(Instant before, Instant run, Instant after, Span span) {}

    /** Oldest first. */
    public List<Window> all() {
        List<Window> all = listed(false);
        return all.size() > most ? covering() : all;
    }

    /** The fewest windows that together cover the same rows, oldest first. */
    public List<Window> covering() {
        return listed(true);
    }

    private List<Window> listed(boolean sparse) {
        List<Window> windows = new ArrayList<>();
        for (int i = spans.size() - 1; i >= 0; i--) {
            Instant run = previous(Objects.requireNonNull(spans.get(i).end()));
            Instant after = following(run, sparse);
            while (spans.get(i).contains(run) && windows.size() <= most) {
                Instant before = sparse
                        ? Collections.min(List.of(
                                previous(run), schedule.next(run.minus(length).minusMillis(1))))
                        : previous(run);
                Instant start =
                        untilRun ? Collections.min(List.of(run.minus(length), previous(run))) : run.minus(length);
                windows.add(
                        new Window(before, run, after, new Span(start.minus(lag), untilRun ? run : run.minus(lag))));
                after = run;
                run = before;
            }
        }
        Collections.reverse(windows);
        return windows;
    }

    private Instant following(Instant run, boolean sparse) {
        return sparse
                ? Collections.max(List.of(schedule.next(run), schedule.latest(run.plus(length))))
                : schedule.next(run);
    }

    private Instant previous(Instant time) {
        return schedule.latest(time.minusNanos(1_000));
    }
}
