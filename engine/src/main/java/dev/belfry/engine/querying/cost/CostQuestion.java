package dev.belfry.engine.querying.cost;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to find out. The queries that started from {@code from} and before {@code to} count.
 *
 * @param table as typed; null for Snowflake's own history
 * @param by columns as typed; empty for warehouse, role and user
 * @param zone in which days begin
 * @param now until when an unfinished query has run
 */
public record CostQuestion(
        @Nullable String table,
        List<String> by,
        Instant from,
        Instant to,
        ZoneId zone,
        Duration autoSuspend,
        Instant now) {

    /** Snowflake's own default. */
    public static final Duration USUAL_AUTO_SUSPEND = Duration.ofMinutes(10);

    private static final Duration LONGEST = Duration.ofDays(366);

    public CostQuestion {
        if (!from.isBefore(to)) {
            throw new IllegalArgumentException(
                    "the span from " + from + " to " + to + " is empty; its end is not included");
        }
        if (Duration.between(from, to).compareTo(LONGEST.plusHours(1)) > 0) {
            throw new IllegalArgumentException("cost spans at most " + LONGEST.toDays() + " days");
        }
        if (autoSuspend.toMinutes() < 1) {
            throw new IllegalArgumentException(
                    "the auto-suspend must be 1m or more, since every resume is billed for a minute");
        }
    }

    /**
     * The same question about the whole minutes that a history holds in full. It stays as it is if there are none.
     *
     * @param latency how late a query may appear in the history
     */
    CostQuestion overKnownMinutes(Duration latency) {
        Instant start = from.truncatedTo(ChronoUnit.MINUTES);
        Instant end = Collections.min(List.of(to, now.minus(latency))).truncatedTo(ChronoUnit.MINUTES);
        return start.isBefore(end) ? new CostQuestion(table, by, start, end, zone, autoSuspend, now) : this;
    }
}
