package dev.belfry.engine.querying.cost;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * When a Snowflake warehouse is awake: from a statement that resumes it until it has been idle for its auto-suspend.
 *
 * @param stretches in order, and apart from each other
 */
public record Uptime(List<Stretch> stretches) {
    private static final Duration LEAST_BILLED = Duration.ofSeconds(60);

    public record Stretch(Instant start, Instant end) {}

    /** @param busy when statements run, in any order; they may overlap */
    public static Uptime of(Stream<Stretch> busy, Duration autoSuspend) {
        List<Stretch> awake = new ArrayList<>();
        busy.sorted(Comparator.comparing(Stretch::start)).forEachOrdered(work -> {
            Instant suspends = work.end().plus(autoSuspend);
            Stretch last = awake.isEmpty() ? null : awake.get(awake.size() - 1);
            if (last == null || work.start().isAfter(last.end())) {
                awake.add(new Stretch(work.start(), suspends));
            } else if (suspends.isAfter(last.end())) {
                awake.set(awake.size() - 1, new Stretch(last.start(), suspends));
            }
        });
        return new Uptime(awake);
    }

    /** Of one warehouse that does the work of all. */
    public static Uptime together(Collection<Uptime> parts) {
        return of(parts.stream().flatMap(part -> part.stretches.stream()), Duration.ZERO);
    }

    /** By the second, and at least a minute for each resume. */
    public Duration billed() {
        return stretches.stream()
                .map(stretch -> Duration.between(stretch.start(), stretch.end()))
                .map(awake -> awake.compareTo(LEAST_BILLED) < 0 ? LEAST_BILLED : awake)
                .reduce(Duration.ZERO, Duration::plus);
    }
}
