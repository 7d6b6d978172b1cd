package dev.belfry.engine.querying.criteria.slo;

import dev.belfry.engine.querying.criteria.history.Streaks;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What is known of a monitor's rows, from which any day's figures follow.
 *
 * @param through the last instant that is sampled
 * @param older the time of each key's last row before its streaks
 */
record SloRecord(Monitor monitor, Slo slo, Instant through, Map<Key, Streaks> streaks, Map<Key, Instant> older) {
    /** A row with nothing after it for this long has a wrong time, such as 1970, and is not the key's start. */
    private static final Duration STRAY = Duration.ofDays(3_660);

    /** Leaves out the days of which no minute was sampled. */
    List<SloDay> days(Key key, List<LocalDate> dates, Key shownAs) {
        return dates.stream()
                .map(date -> day(key, date, shownAs))
                .filter(day -> day.minutes() > 0)
                .toList();
    }

    /** @param shownAs the key that the figures carry */
    SloDay day(Key key, LocalDate day, Key shownAs) {
        Instant start = Days.start(day, monitor.timezone());
        Instant end = Days.start(day.plusDays(1), monitor.timezone());
        Streaks own = Objects.requireNonNullElseGet(streaks.get(key), () -> new Streaks(slo.freshness()));
        Instant until = through.isBefore(end) ? through.plusNanos(1000) : end;
        boolean hasOlder = older.getOrDefault(key, Instant.MIN).isAfter(start.minus(STRAY));
        Streaks.Tally tally = own.tally(start, until, hasOlder);
        return new SloDay(
                shownAs,
                day,
                tally.minutes(),
                tally.goodMinutes(),
                tally.lateRuns(),
                (int) Duration.between(start, end).toMinutes(),
                slo.objective(),
                isOver(end, through),
                SloDay.meets(tally.goodMinutes(), tally.minutes(), slo.objective())
                        ? List.of()
                        : own.stale(start, until, hasOlder));
    }

    /** Whether sampling through an instant covers the last minute of a day. */
    static boolean isOver(Instant endOfDay, Instant through) {
        return !through.isBefore(endOfDay.minusSeconds(60));
    }
}
