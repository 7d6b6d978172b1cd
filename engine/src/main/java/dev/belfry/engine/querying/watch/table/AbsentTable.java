package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.schema.Differences;
import dev.belfry.engine.querying.source.catalog.Catalog;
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
    /** Without the schema check there is no alert to acknowledge, so a missing table is forgotten after this. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(1);

    private static final Differences GONE = new Differences(List.of(new Differences.Difference("*", "a table", null)));

    public static AbsentTable unreadable(Cycle cycle, TableId id, @Nullable WatchedTable before) {
        WatchedTable known = Objects.requireNonNullElse(before, WatchedTable.UNSEEN);
        return new AbsentTable(known.absent(false, null), unknown(cycle, id, "Belfry may not read the table"));
    }

    /** For a table that went missing with so many others that the catalog itself is in doubt. */
    public static AbsentTable unlisted(Cycle cycle, TableId id, WatchedTable before) {
        return new AbsentTable(before, unknown(cycle, id, "the catalog does not list its schema"));
    }

    public static AbsentTable missing(Cycle cycle, TableId id, WatchedTable before, Catalog.Absence absence) {
        if (absence == Catalog.Absence.FORBIDDEN) {
            return unreadable(cycle, id, before);
        }
        Evidence gone = GONE.evidence("the table is gone from the catalog"
                + (absence == Catalog.Absence.DROPPED ? "" : ", so it was dropped or Belfry has lost its grant on it")
                + "; acknowledge the alert to accept that");
        Instant since = Objects.requireNonNullElse(before.missingSince(), cycle.at());
        Key key = WatchCheck.SCHEMA.keyOf(id);
        if (cycle.accepts(key, gone)) {
            return new AbsentTable(null, List.of(cycle.ok(key, 0L, () -> "it was accepted that the table is gone")));
        }
        boolean isWatched =
                cycle.watches(WatchCheck.SCHEMA) || since.plus(FORGOTTEN_AFTER).isAfter(cycle.at());
        if (!before.readable() || !isWatched) {
            return new AbsentTable(null, List.of());
        }
        List<Verdict> verdicts = unknown(cycle, id, "the table is gone, and may be being rebuilt").stream()
                .map(verdict -> verdict.key().equals(key) && cycle.seesAgain(since)
                        ? cycle.breach(key, 1, () -> gone)
                        : verdict)
                .toList();
        return new AbsentTable(before.absent(true, since), verdicts);
    }

    private static List<Verdict> unknown(Cycle cycle, TableId id, String why) {
        return Stream.of(WatchCheck.values())
                .filter(cycle::watches)
                .map(check -> cycle.unknown(check.keyOf(id), why))
                .toList();
    }
}
