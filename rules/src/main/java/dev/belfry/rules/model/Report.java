package dev.belfry.rules.model;

import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table that is sent on a schedule. */
public record Report(
        String name,
        Origin origin,
        Schedule schedule,
        ZoneId timezone,
        Duration window,
        List<Recipient> who,
        @Nullable String description,
        Content content) {

    public sealed interface Content {}

    /** @param show the columns; empty for all of them */
    public record RowList(List<String> sources, Which which, List<Named> show) implements Content {}

    public record SloOf(String monitor) implements Content {}

    /** What {@code belfry review} shows, of the monitors that the report's owner may see. */
    public record Review() implements Content {}

    /** The options of {@code belfry cost}, as typed. A null table and an empty {@code by} take its defaults. */
    public record Cost(List<String> sources, @Nullable String table, List<String> by) implements Content {}
}
