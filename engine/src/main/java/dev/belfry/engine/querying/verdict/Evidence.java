package dev.belfry.engine.querying.verdict;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A verdict in words, and what backs it.
 *
 * @param message without the monitor or the key: "max(depth) is 50, above 10"
 * @param value the value for people, such as "1d 6h"
 * @param limit the limit for people; empty when there is none
 * @param band the values that would be fine
 * @param newest the time of the newest matching row. When it or a count grows, an open alert has news
 * @param tables the {@code show} rows, or the periods under review
 */
public record Evidence(
        String message,
        String value,
        String limit,
        Band band,
        @Nullable String grade,
        @Nullable Instant newest,
        List<Table> tables) {

    /** A side that has no limit is null. */
    public record Band(@Nullable Double low, @Nullable Double high) {
        public static final Band NONE = new Band(null, null);
    }

    public record Table(String title, List<String> columns, List<List<@Nullable String>> rows) {}

    public static Evidence of(String message) {
        return of(message, "", "", Band.NONE);
    }

    public static Evidence of(String message, String value, String limit, Band band) {
        return new Evidence(message, value, limit, band, null, null, List.of());
    }
}
