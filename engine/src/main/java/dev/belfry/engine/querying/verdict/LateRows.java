package dev.belfry.engine.querying.verdict;

import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a monitor remembers so that a row which becomes visible late pages, and pages once.
 *
 * @param definition a fingerprint of the monitor. All this is discarded when it changes
 * @param since runs before this were never judged, and are not judged now
 * @param lateness how late rows have come, past {@code lag}
 * @param shownAt when a row last came at least half as late
 * @param confirmUntil up to when {@code below} is judged on the window that is {@code lateness} older
 * @param episodes for each key, the breaches of the last day that are already known
 * @param open the breaches that were found late, while they are shown
 * @param loads null unless the monitor is {@code freshness: learned}
 */
public record LateRows(
        int definition,
        Instant since,
        Duration lateness,
        Instant shownAt,
        Instant confirmUntil,
        Map<Key, List<Episode>> episodes,
        Map<Key, LateBreach> open,
        @Nullable LateLoads loads) {

    public LateRows(
            int definition,
            Instant since,
            Duration lateness,
            Instant shownAt,
            Instant confirmUntil,
            Map<Key, List<Episode>> episodes,
            Map<Key, LateBreach> open) {
        this(definition, since, lateness, shownAt, confirmUntil, episodes, open, null);
    }

    /** For a monitor that judges no earlier run again. */
    public static LateRows of(int definition, Duration lateness, LateLoads loads) {
        return new LateRows(
                definition, Instant.EPOCH, lateness, Instant.EPOCH, Instant.EPOCH, Map.of(), Map.of(), loads);
    }

    /**
     * The time between two runs at which a key was fine, with a breach in between. Episodes that overlap are one
     * incident. It has no end while the breach lasts.
     */
    public record Episode(Instant start, @Nullable Instant end) {
        public boolean overlaps(Episode other) {
            return (end == null || other.start.isBefore(end)) && (other.end == null || start.isBefore(other.end));
        }

        public Episode hull(Episode other) {
            return new Episode(
                    Collections.min(List.of(start, other.start)),
                    end == null || other.end == null ? null : Collections.max(List.of(end, other.end)));
        }
    }

    /** @param time of the newest row, or of the end of the window or period */
    public record LateBreach(Instant time, BigDecimal value, Duration lateBy, Instant until) {}
}
