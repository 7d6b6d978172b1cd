package dev.belfry.engine.alerting.alert.state;

import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How long one folded alert has taken to close after its root resolved.
 *
 * @param began when its root resolved, if the alert has not closed since
 * @param past the newest first
 * @param changedAt after long enough, it is forgotten
 */
public record CatchUp(@Nullable Instant began, List<Duration> past, Instant changedAt) {
    public static final Duration LONGEST = Duration.ofHours(1);
    public static final CatchUp UNKNOWN = new CatchUp(null, List.of(), Instant.EPOCH);
    private static final int REMEMBERED = 5;
    private static final Duration KEPT = Duration.ofDays(180);

    public CatchUp begin(Instant now) {
        return new CatchUp(now, past, now);
    }

    /** The alert is folded again, so this attempt to catch up is not counted. */
    public CatchUp abandon() {
        return new CatchUp(null, past, changedAt);
    }

    /** An alert that stayed open for longer than any page is held back had a fault of its own. */
    public CatchUp end(Instant now) {
        if (began == null || now.isBefore(began) || now.isAfter(began.plus(LONGEST))) {
            return abandon();
        }
        return new CatchUp(
                null,
                Stream.concat(Stream.of(Duration.between(began, now)), past.stream())
                        .limit(REMEMBERED)
                        .toList(),
                now);
    }

    /** The scheduled run nearest to the usual time plus a quarter, and at least about one interval away. */
    public Instant dueFrom(Instant now, Schedule schedule) {
        Duration halfInterval =
                Duration.between(schedule.latest(now), schedule.next(now)).dividedBy(2);
        Duration median =
                past.isEmpty() ? Duration.ZERO : past.stream().sorted().toList().get((past.size() - 1) / 2);
        Duration allowed = median.plus(median.dividedBy(4));
        return schedule.next(now.plus(Collections.max(List.of(halfInterval, allowed.minus(halfInterval)))));
    }

    boolean isForgottenAt(Instant now) {
        return now.isAfter(changedAt.plus(KEPT));
    }
}
