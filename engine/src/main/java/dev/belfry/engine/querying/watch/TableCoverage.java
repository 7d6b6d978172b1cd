package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.rhythm.Rhythm;
import dev.belfry.engine.querying.watch.table.Growth;
import dev.belfry.engine.querying.watch.table.Size;
import dev.belfry.engine.querying.watch.table.TableColumns;
import dev.belfry.engine.querying.watch.table.WatchedTable;
import dev.belfry.engine.querying.watch.table.Writes;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.WatchCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How well one table is watched.
 *
 * @param checks those of {@code watch} that can alert now
 * @param notes in words: what is still learning, and what cannot be watched and why
 * @param rows an estimate
 * @param rhythm such as "usually loads on weekdays by 06:40"
 * @param changes of its columns, newest first
 */
public record TableCoverage(
        String source,
        TableId table,
        State state,
        List<String> monitors,
        List<WatchCheck> checks,
        List<String> notes,
        @Nullable Long rows,
        @Nullable Instant changedAt,
        @Nullable String rhythm,
        @Nullable Instant dueAt,
        List<TableColumns.Change> changes) {

    /** The most pressing first. */
    public enum State {
        ALERTING,
        UNREADABLE,
        UNWATCHED,
        LEARNING,
        WATCHED
    }

    /** @param seen null if no catalog has been read for it */
    public static TableCoverage of(
            String source, TableId table, List<Monitor> monitors, @Nullable WatchedTable seen, boolean alerting) {
        Set<WatchCheck> wanted = EnumSet.noneOf(WatchCheck.class);
        monitors.forEach(monitor -> wanted.addAll(monitor.what().checks()));
        boolean readable = seen == null || seen.readable();
        Writes writes = seen == null ? null : seen.writes();
        Size size = seen == null ? null : seen.size();
        TableColumns shape = seen == null ? null : seen.shape();
        List<String> notes = new ArrayList<>();
        boolean learning = false;
        if (!readable) {
            notes.add("Belfry cannot read it, most often for want of a SELECT grant");
            wanted.clear();
        }
        if (seen != null && seen.missingSince() != null) {
            notes.add("it is gone from the catalog");
        }
        if (size == null && wanted.removeAll(Set.of(WatchCheck.FRESHNESS, WatchCheck.VOLUME))) {
            notes.add("it holds no rows of its own, so only its schema can be watched");
        }
        if (writes == null && wanted.remove(WatchCheck.FRESHNESS)) {
            notes.add("its freshness cannot be watched, since the catalog shows no writes, as on a replica");
        }
        if (writes != null && writes.habit() == null && wanted.remove(WatchCheck.FRESHNESS)) {
            notes.add("freshness needs " + Rhythm.NEEDS);
            learning = true;
        }
        if (seen != null && wanted.contains(WatchCheck.VOLUME) && !seen.growth().learned()) {
            notes.add("growth needs " + Growth.NEEDS);
            learning |= seen.growth().isYoung();
        }
        boolean watched = !wanted.isEmpty()
                || monitors.stream().anyMatch(monitor -> !monitor.what().readsCatalog());
        State quiet = learning ? State.LEARNING : watched ? State.WATCHED : State.UNWATCHED;
        Writes.Due due = writes == null ? null : writes.due();
        return new TableCoverage(
                source,
                table,
                alerting ? State.ALERTING : readable ? quiet : State.UNREADABLE,
                monitors.stream().map(Monitor::name).distinct().sorted().toList(),
                List.copyOf(wanted),
                notes,
                size == null || !readable ? null : size.best(),
                writes == null || !writes.changed() ? null : writes.since(),
                writes == null ? null : writes.habit(),
                due == null ? null : due.expected(),
                shape == null ? List.of() : shape.changes());
    }
}
