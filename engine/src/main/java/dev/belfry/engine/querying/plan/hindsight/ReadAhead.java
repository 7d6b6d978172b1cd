package dev.belfry.engine.querying.plan.hindsight;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.hindsight.SlabReader.Content;
import dev.belfry.engine.querying.plan.hindsight.SlabReader.Wanted;
import dev.belfry.engine.querying.plan.measure.Formula;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one monitor's spans from a slab, and reads the next slab when they move past it. */
final class ReadAhead {
    /** The span must be read by a statement of its own. The message says why. */
    static final class Declined extends RuntimeException {
        Declined(@Nullable String reason) {
            super(reason, null, false, false);
        }
    }

    /**
     * What all monitors of a replay share.
     *
     * @param cells how many a slab should hold
     */
    record Terms(Instant until, long cells, BiFunction<Wanted, Instant, Slab> reader) {}

    private record Held(Slab slab, Grid grid, Instant start, Instant end) {
        boolean serves(Instant edge) {
            return !edge.isBefore(start) && !edge.isAfter(end) && grid.isEdge(edge);
        }
    }

    /** Longer than any change of the clocks. */
    private static final Duration MARGIN = Duration.ofHours(3);

    private static final int KEYS_ASSUMED = 100;
    private static final int RUNS_SAMPLED = 50;
    private static final int MOST_GROWTH = 16;

    private final Monitor monitor;
    private final Content content;
    private final @Nullable Formula formula;
    private final Terms terms;
    private @Nullable Held held;
    private @Nullable String failure;
    private double runsAhead;
    private double mostRunsAhead = Integer.MAX_VALUE;

    /** Each key's last cell before the slab, as far back as {@link #reach}, which is null for all time. */
    private final Map<Key, @Nullable Object[]> earlier = new HashMap<>();

    private @Nullable Instant reach;

    /** The cells before {@link #lastEnd}, which one evaluation may ask for several times. */
    private final Map<Key, @Nullable Object[]> last = new LinkedHashMap<>();

    private @Nullable Instant lastEnd;

    ReadAhead(Monitor monitor, Content content, @Nullable Formula formula, Terms terms) {
        this.monitor = monitor;
        this.content = content;
        this.formula = formula;
        this.terms = terms;
        this.runsAhead = Math.max(MOST_GROWTH, (double) terms.cells() / KEYS_ASSUMED);
    }

    /** Gives each key's parts over a bounded span. */
    void merged(Span span, Instant at, BiConsumer<Key, @Nullable Object[]> each) {
        Instant start = Objects.requireNonNull(span.start());
        Instant end = Objects.requireNonNull(span.end());
        Held serving = held;
        if (serving == null || !serving.serves(start) || !serving.serves(end)) {
            // A predicate goes back to its last run, in slices, the newest first.
            Instant lastRun = monitor.schedule()
                    .latest(at.minusMillis(1))
                    .minus(monitor.which().lag());
            serving = read(content == Content.MATCHES && lastRun.isBefore(start) ? lastRun : start, start, end, at);
        }
        serving.slab().merged(serving.grid().bucket(start), serving.grid().bucket(end), each);
    }

    /** Gives each key's last cell before an instant, if its time is in the span. */
    void last(Instant end, Span span, Instant at, BiConsumer<Key, @Nullable Object[]> each) {
        Held serving = held != null && held.serves(end) ? held : moveOn(end, at);
        if (reach != null && (span.start() == null || span.start().isBefore(reach))) {
            readBack(span.start(), at);
            lastEnd = null;
        }
        if (!end.equals(lastEnd)) {
            if (lastEnd == null || end.isBefore(lastEnd)) {
                last.clear();
                last.putAll(earlier);
            }
            lastEnd = end;
            serving.slab().last(serving.grid().bucket(end), last::put);
        }
        last.forEach((key, parts) -> {
            if (span.contains((Instant) Objects.requireNonNull(parts[0]))) {
                each.accept(key, parts);
            }
        });
    }

    private Held moveOn(Instant end, Instant at) {
        lastEnd = null;
        Held before = held;
        if (before == null
                || !end.isAfter(before.end())
                || !steadyUntil(before.end()).isAfter(end)) {
            Held next = read(end, end, end, at);
            earlier.clear();
            reach = end;
            return next;
        }
        Held next = read(before.end(), end, end, at);
        before.slab().last(Long.MAX_VALUE, earlier::put);
        return next;
    }

    private void readBack(@Nullable Instant start, Instant at) {
        try {
            terms.reader()
                    .apply(new Wanted(monitor, content, formula, new Span(start, reach), null), at)
                    .last(Long.MAX_VALUE, earlier::putIfAbsent);
            reach = start;
        } catch (RuntimeException e) {
            throw giveUp(e);
        }
    }

    /** Reads from an instant on, with a grid that has the edges of this span and of those at later runs. */
    private Held read(Instant from, Instant start, Instant end, Instant at) {
        Instant steadyUntil = steadyUntil(from);
        if (failure != null || !monitor.schedule().latest(at).equals(at)) {
            throw new Declined(failure);
        }
        if (steadyUntil.isBefore(end)) {
            throw new Declined("the clocks of its time zone change");
        }
        Duration gap = Duration.between(at, monitor.schedule().next(at));
        Grid grid = grid(gap, start, end, at);
        while (true) {
            Duration stride =
                    Collections.max(List.of(gap.multipliedBy((long) runsAhead), Duration.between(start, end)));
            Instant until = Collections.min(
                    List.of(end.plus(stride), steadyUntil, terms.until().plusSeconds(1)));
            try {
                Slab slab =
                        terms.reader().apply(new Wanted(monitor, content, formula, new Span(from, until), grid), at);
                runsAhead = Math.max(
                        2,
                        Math.min(
                                mostRunsAhead, runsAhead * Math.min(MOST_GROWTH, terms.cells() / (slab.size() + 1.0))));
                held = new Held(slab, grid, from, until);
                return held;
            } catch (RuntimeException e) {
                shorten(e);
            }
        }
    }

    private Grid grid(Duration gap, Instant start, Instant end, Instant at) {
        Grid grid = (held == null ? Grid.of(gap, end) : held.grid()).with(start).with(end);
        Instant run = at;
        for (int i = 0; i < RUNS_SAMPLED; i++) {
            run = monitor.schedule().next(run);
            grid = grid.with(end.plus(Duration.between(at, run)));
        }
        if (!grid.isEdge(start) || !grid.isEdge(end)) {
            throw new Declined("its window does not start on a whole millisecond");
        }
        return grid;
    }

    /** A slab may fail for its size alone, at a row cap or a timeout. */
    private void shorten(RuntimeException e) {
        runsAhead /= MOST_GROWTH;
        mostRunsAhead = runsAhead;
        if (runsAhead < 2) {
            throw giveUp(e);
        }
    }

    private Declined giveUp(RuntimeException e) {
        failure = "reading ahead failed: " + e.getMessage();
        held = null;
        return new Declined(failure);
    }

    /** Up to when a wall clock keeps one offset, well clear of any change. It may be before the instant given. */
    private Instant steadyUntil(Instant from) {
        ZoneId days = monitor.what() instanceof Criterion.Deadline ? monitor.timezone() : ZoneOffset.UTC;
        return Stream.of(monitor.which().zone(), days)
                .flatMap(zone -> Stream.ofNullable(zone.getRules().nextTransition(from.minus(MARGIN))))
                .map(change -> change.getInstant().minus(MARGIN))
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }
}
