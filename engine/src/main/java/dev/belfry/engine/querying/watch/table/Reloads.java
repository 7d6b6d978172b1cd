package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.source.catalog.Load;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The times at which a table lost its rows and got them back, oldest first. Only the longest and latest are kept. */
public record Reloads(List<Reload> known) {
    static final Reloads NONE = new Reloads(List.of());

    /** The longest that a loss waits for a load that is seen to be under way, if no earlier reload says better. */
    static final Duration LONGEST_UNKNOWN = Duration.ofHours(2);

    /** A longer loss may have been an outage, so it counts in full only once there have been so many. */
    private static final int HABIT = 3;

    private static final Duration COUNT_FOR = Duration.ofDays(70);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final double NEARLY_ALL = 0.9;

    /** A table's past shows when rows came, and not how long before that it was emptied. */
    private static final Duration EMPTIED_BEFORE = Duration.ofMinutes(30);

    public record Reload(Instant from, Instant until) {
        Duration length() {
            return Duration.between(from, until);
        }

        boolean countsAt(Instant time) {
            return until.plus(COUNT_FOR).isAfter(time);
        }

        boolean replaces(Reload other) {
            return until.isAfter(other.until) && length().compareTo(other.length()) >= 0;
        }
    }

    Reloads with(Instant from, Instant until) {
        List<Reload> all = Stream.concat(known.stream(), Stream.of(new Reload(from, until)))
                .toList();
        return new Reloads(all.stream()
                .filter(reload -> reload.countsAt(until)
                        && all.stream().filter(other -> other.replaces(reload)).count() < HABIT)
                .toList());
    }

    /** If nearly all of a table's rows came in one load, that load was a reload. */
    Reloads withPast(List<Load> past, long rows) {
        Instant largest =
                Collections.max(past, Comparator.comparing(Load::added)).at();
        List<Load> load = past.stream()
                .filter(part -> Duration.between(largest, part.at()).abs().compareTo(LONGEST_UNKNOWN) <= 0)
                .sorted(Comparator.comparing(Load::at))
                .toList();
        return rows > 0 && load.stream().mapToLong(Load::added).sum() >= NEARLY_ALL * rows
                ? with(
                        load.get(0).at().minus(EMPTIED_BEFORE),
                        load.get(load.size() - 1).at())
                : this;
    }

    /**
     * How long a loss that began then may last. It is taken for a reload after two earlier ones, or after one at the same
     * time of day, and may then last twice as long as the longest.
     */
    Duration allowance(Instant since, Duration interval) {
        List<Reload> lately =
                known.stream().filter(reload -> reload.countsAt(since)).toList();
        if (lately.size() < 2 && lately.stream().noneMatch(reload -> atSameTimeOfDay(reload.from(), since))) {
            return Duration.ZERO;
        }
        List<Duration> lengths = lately.stream()
                .map(Reload::length)
                .sorted(Comparator.reverseOrder())
                .toList();
        Duration once = Collections.min(List.of(lengths.get(0), LONGEST_UNKNOWN));
        Duration habitual = lengths.size() < HABIT ? Duration.ZERO : lengths.get(HABIT - 1);
        return Collections.max(List.of(once, habitual)).multipliedBy(2).plus(interval);
    }

    private static boolean atSameTimeOfDay(Instant earlier, Instant later) {
        long apart = Duration.between(earlier, later).plus(HOUR).toSeconds();
        return apart >= DAY.toSeconds() && apart % DAY.toSeconds() <= 2 * HOUR.toSeconds();
    }
}
