package dev.belfry.engine.querying.criteria.slo;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.SilentKeys;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Scores finished days again, since late rows change their figures. No alert depends on these.
 *
 * <p>The first run of each hour reads yesterday, as do the runs just after midnight. The first run of a day reads the
 * week before it.
 */
final class EarlierDays {
    private static final Duration USUAL_LATENESS = Duration.ofMinutes(5);
    private static final int WEEK = 7;

    private EarlierDays() {}

    /**
     * @param today the first day that is left out
     * @return the days of each watched key, oldest first; nothing at most runs
     */
    static Inquiry<Map<Key, List<SloDay>>> inquire(
            Slo slo, EvaluationContext context, LocalDate today, SilentKeys watched) {
        Monitor monitor = context.monitor();
        List<LocalDate> dates = today.minusDays(howMany(context, today))
                .datesUntil(today)
                .filter(date -> Days.counts(monitor.calendar(), date))
                .toList();
        if (dates.isEmpty()) {
            return Inquiry.done(Map.of());
        }
        Instant start = Days.start(dates.get(0), monitor.timezone());
        Instant from = start.minus(slo.freshness());
        Instant through = Days.start(today, monitor.timezone()).minusNanos(1000);
        return Inquiry.ask(new HistoryNeed.Completions(monitor, from, through, slo.freshness(), true))
                .then(streaks -> {
                    Map<Key, Instant> older = new HashMap<>(watched.lastSeen());
                    older.values().removeIf(time -> !time.isBefore(from));
                    // Such a key is either new, or was stale when the first day began.
                    Set<Key> inDoubt = watched.keys().stream()
                            .filter(key -> streaks.containsKey(key)
                                    && !streaks.get(key).beginBy(start.minusNanos(1000))
                                    && !older.containsKey(key))
                            .collect(Collectors.toSet());
                    return lastRowsBefore(from, monitor, inDoubt).map(found -> {
                        older.putAll(found);
                        var record = new SloRecord(monitor, slo, through, streaks, older);
                        return watched.keys().stream()
                                .collect(Collectors.toMap(key -> key, key -> record.days(key, dates, key)));
                    });
                });
    }

    private static int howMany(EvaluationContext context, LocalDate today) {
        Monitor monitor = context.monitor();
        Duration lag = context.which().lag();
        Instant succeeded = context.memory().succeededAt();
        if (context.liveness().changedAt() == null || context.which().appendOnly()) {
            return 0;
        } else if (succeeded == null) {
            return 1;
        }
        // By the schedule, so that a week which is too much to read fails one run, and not every run after it.
        Instant previous = monitor.schedule().latest(context.at().minusMillis(1));
        if (previous.minus(lag).isBefore(midnightBefore(context.at().minus(lag), monitor))) {
            return WEEK;
        }
        boolean newHour = succeeded.isBefore(context.at().truncatedTo(ChronoUnit.HOURS));
        boolean nearMidnight =
                succeeded.minus(lag).minus(USUAL_LATENESS).isBefore(Days.start(today, monitor.timezone()));
        return newHour || nearMidnight ? 1 : 0;
    }

    private static Instant midnightBefore(Instant time, Monitor monitor) {
        return Days.start(LocalDate.ofInstant(time, monitor.timezone()), monitor.timezone());
    }

    /** One more day usually has a row of each key, which spares a search of the whole table. */
    private static Inquiry<Map<Key, Instant>> lastRowsBefore(Instant time, Monitor monitor, Set<Key> keys) {
        return keys.isEmpty()
                ? Inquiry.done(Map.of())
                : Inquiry.ask(new Need.Newest(monitor, new Span(time.minus(Duration.ofDays(1)), time)))
                        .then(found -> found.keySet().containsAll(keys)
                                ? Inquiry.done(found)
                                : Inquiry.ask(new Need.LastSeen(monitor, new Span(null, time))));
    }
}
