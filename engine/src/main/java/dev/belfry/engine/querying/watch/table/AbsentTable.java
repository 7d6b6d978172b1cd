package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.schema.Differences;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.WatchCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an evaluation makes of a table that it cannot look at. Its open alerts stay as they are.
 *
 * @param remembered null if the table is to be forgotten
 */
public record AbsentTable(@Nullable WatchedTable remembered, List<Verdict> verdicts) {
    /** Without the schema check nobody accepts that a table is gone. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(1);

    private static final Evidence GONE = new Differences(List.of(new Differences.Difference("*", "a table", null)))
            .evidence("the table is gone from the catalog; acknowledge the alert to accept that");

    public static AbsentTable unreadable(Cycle cycle, TableId id, @Nullable WatchedTable before) {
        WatchedTable known = before != null
                ? before
                : new WatchedTable(false, false, false, null, null, null, null, null, Growth.NONE);
        return new AbsentTable(with(known, false, null), unknown(cycle, id, "Belfry may not read the table"));
    }

    /** The catalog itself is in doubt. */
    public static AbsentTable unlisted(Cycle cycle, TableId id, WatchedTable before) {
        return new AbsentTable(before, unknown(cycle, id, "the catalog does not list its schema"));
    }

    public static AbsentTable missing(Cycle cycle, TableId id, WatchedTable before) {
        Instant since = Objects.requireNonNullElse(before.missingSince(), cycle.at());
        Key key = WatchCheck.SCHEMA.keyOf(id);
        Evidence acknowledged = cycle.acknowledged().get(key);
        if (acknowledged != null && acknowledged.tables().containsAll(GONE.tables())) {
            return new AbsentTable(null, List.of(cycle.ok(key, 0L, () -> "it was accepted that the table is gone")));
        }
        boolean isWatched =
                cycle.watches(WatchCheck.SCHEMA) || since.plus(FORGOTTEN_AFTER).isAfter(cycle.at());
        if (!before.established() || !before.readable() || !isWatched) {
            return new AbsentTable(null, List.of());
        }
        List<Verdict> verdicts = unknown(cycle, id, "the table is gone, and may be being rebuilt").stream()
                .map(verdict -> verdict.key().equals(key) && cycle.seesAgain(since)
                        ? cycle.breach(key, 1, () -> GONE)
                        : verdict)
                .toList();
        return new AbsentTable(with(before, true, since), verdicts);
    }

    private static List<Verdict> unknown(Cycle cycle, TableId id, String why) {
        return Stream.of(WatchCheck.values())
                .filter(cycle::watches)
                .map(check -> cycle.unknown(check.keyOf(id), why))
                .toList();
    }

    private static WatchedTable with(WatchedTable table, boolean readable, @Nullable Instant missingSince) {
        return new WatchedTable(
                readable,
                table.established(),
                table.seeded(),
                missingSince,
                table.shape(),
                table.writes(),
                table.size(),
                table.day(),
                table.growth());
    }
}
