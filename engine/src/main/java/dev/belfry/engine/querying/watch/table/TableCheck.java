package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.rhythm.Rhythm;
import dev.belfry.engine.querying.criteria.schema.Differences;
import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.engine.querying.source.catalog.CatalogColumn;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.ChangeToken;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.WatchCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One listed and readable table in one evaluation. Give it what it needs, in the order of these methods. */
public final class TableCheck {
    private final Cycle cycle;
    private final CatalogTable listed;
    private boolean pastRead;
    private @Nullable TableColumns shape;
    private @Nullable Writes writes;
    private @Nullable Size size;
    private @Nullable Day day;
    private Growth growth;

    /** @param known null for a new table */
    public TableCheck(Cycle cycle, CatalogTable listed, @Nullable WatchedTable known) {
        WatchedTable before = Objects.requireNonNullElse(known, WatchedTable.UNSEEN);
        this.cycle = cycle;
        this.listed = listed;
        this.pastRead = before.pastRead();
        this.shape = before.shape();
        this.growth = listed.rows() == null ? Growth.NONE : before.growth();
        ChangeToken token = listed.token();
        Writes earlier = before.writes();
        if (token != null) {
            writes = earlier == null ? Writes.first(token, cycle.at()) : earlier.after(token, cycle.at());
        }
        Long rows = listed.rows();
        if (rows != null && before.size() != null && before.day() != null) {
            follow(rows, before.size(), before.day(), earlier);
        } else if (rows != null) {
            size = Size.of(rows, Reloads.NONE);
            day = Day.begin(cycle, rows, listed.inserts(), true);
        }
    }

    private void follow(long rows, Size sizeBefore, Day dayBefore, @Nullable Writes earlier) {
        CatalogTable.Inserts inserts = listed.inserts();
        CatalogTable.Inserts insertsBefore = dayBefore.inserts();
        boolean written = writes != null && earlier != null && writes.token().showsWriteSince(earlier.token());
        boolean beingWritten = inserts != null && insertsBefore != null && inserts.hasSameWriterAs(insertsBefore);
        boolean rebuilt = inserts != null
                ? insertsBefore != null && !inserts.table().equals(insertsBefore.table())
                : writes != null
                        && earlier != null
                        && !writes.token().storage().equals(earlier.token().storage());
        size = sizeBefore.after(rows, lastWrite(), beingWritten, cycle.at());
        day = dayBefore.after(size, inserts, written, rebuilt, cycle);
        // A load that ends a loss or a delay is larger than usual, so that day's growth is not judged.
        if (sizeBefore.lost(cycle)
                || (earlier != null && cycle.previous() != null && earlier.staleAt(cycle.previous()))) {
            day = day.inTrouble();
        }
    }

    public TableId id() {
        return listed.id();
    }

    public CatalogTable listed() {
        return listed;
    }

    public boolean needsColumns() {
        return shape == null
                || listed.definition() == null
                || !listed.definition().equals(shape.definition());
    }

    /** @return the columns that were added, in words for the timeline */
    public Optional<String> setColumns(List<CatalogColumn> columns) {
        Map<String, String> types = new HashMap<>();
        columns.forEach(column -> types.put(column.name(), column.type()));
        TableColumns before = shape;
        shape = before == null
                ? TableColumns.first(listed.definition(), types)
                : before.after(listed.definition(), types, cycle.at());
        Differences added = before == null ? Differences.NONE : shape.addedSince(before);
        if (!cycle.watches(WatchCheck.SCHEMA)) {
            shape = shape.accepting();
        }
        return added.isEmpty() ? Optional.empty() : Optional.of(added.describe());
    }

    public Map<String, String> columns() {
        return shape == null ? Map.of() : shape.columns();
    }

    public boolean needsPast() {
        return !pastRead
                && shape != null
                && day != null
                && (cycle.watches(WatchCheck.FRESHNESS) || cycle.watches(WatchCheck.VOLUME));
    }

    /** @param lastLoad null if the past does not show it for sure */
    public void setPast(List<Load> past, @Nullable Instant lastLoad) {
        pastRead = true;
        if (!past.isEmpty()) {
            size = Objects.requireNonNull(size).withPast(past);
            writes = writes == null ? null : writes.withPast(lastLoad);
        }
    }

    /** Null unless a day is over, and is still to be closed. */
    public @Nullable Day finishedDay() {
        return day != null && day.isOver(cycle) ? day : null;
    }

    /** Neither supplier is called unless it is needed. The count gives null if it fails. */
    public void closeDay(Supplier<Map<Instant, Double>> earlierGrowth, Supplier<@Nullable Long> count) {
        Day over = Objects.requireNonNull(finishedDay());
        growth = Growth.judges(over, cycle)
                ? growth.judged(over, earlierGrowth.get(), count, cycle)
                : growth.unjudged(over);
        day = over.next(cycle);
        size = Objects.requireNonNull(size).onNewDay();
    }

    /** The start of the day up to which a rhythm is to be learned; null if none is needed. */
    public @Nullable Instant needsRhythm(String settings) {
        return writes == null || !cycle.watches(WatchCheck.FRESHNESS) || settings.equals(writes.dueBy())
                ? null
                : Days.startOf(writes.since(), cycle.monitor().timezone());
    }

    public void setRhythm(@Nullable Rhythm rhythm, String settings) {
        writes = Objects.requireNonNull(writes).learned(rhythm, settings);
    }

    public boolean needsCount() {
        return size != null && cycle.watches(WatchCheck.VOLUME) && size.needsCount(lastWrite(), cycle);
    }

    public void setCount(long exact) {
        size = Objects.requireNonNull(size).counted(exact, cycle.at());
    }

    /** Also accepts what has been acknowledged, so call it before {@link #remembered}. */
    public List<Verdict> verdicts() {
        List<Verdict> verdicts = new ArrayList<>(3);
        if (writes != null && cycle.watches(WatchCheck.FRESHNESS)) {
            verdicts.add(writes.verdict(WatchCheck.FRESHNESS.keyOf(id()), cycle));
        }
        if (size != null && cycle.watches(WatchCheck.VOLUME)) {
            verdicts.add(volume(WatchCheck.VOLUME.keyOf(id()), size));
        }
        if (cycle.watches(WatchCheck.SCHEMA)) {
            verdicts.add(schema(WatchCheck.SCHEMA.keyOf(id())));
        }
        return verdicts;
    }

    public WatchedTable remembered() {
        return new WatchedTable(true, pastRead, null, shape, writes, size, day, growth);
    }

    private Verdict volume(Key key, Size now) {
        if (now.lost(cycle)) {
            size = cycle.acknowledged().containsKey(key) ? now.acknowledged(cycle.at()) : now;
            String accepted =
                    "the loss was acknowledged, so " + Words.count(now.best(), "row") + " is now its usual size";
            return size.lost(cycle)
                    ? cycle.breach(key, now.best(), now::evidence)
                    : cycle.ok(key, now.best(), () -> accepted);
        }
        Evidence unusual = growth.unusual();
        if (unusual != null) {
            return cycle.breach(key, Objects.requireNonNull(growth.rows()), () -> unusual);
        }
        if (now.seemsLow()) {
            return cycle.unknown(
                    key,
                    now.overdue(cycle)
                            ? "the catalog shows a loss of rows, but they could not be counted"
                            : "it has lost over half of its rows, and may be being rebuilt");
        }
        return cycle.ok(key, now.best(), () -> "it has about " + Words.count(now.best(), "row"));
    }

    private Verdict schema(Key key) {
        if (shape == null) {
            return cycle.unknown(key, "its columns could not be read");
        }
        Differences differences = shape.differences();
        if (differences.isEmpty()) {
            return cycle.ok(key, 0L, () -> "the table is there, with no column dropped or retyped");
        }
        Evidence evidence = differences.acceptable();
        if (cycle.accepts(key, evidence)) {
            shape = shape.accepting();
            return cycle.ok(key, 0L, () -> "the new schema was accepted");
        }
        return cycle.breach(key, differences.all().size(), () -> evidence);
    }

    private @Nullable Instant lastWrite() {
        return writes == null ? null : writes.since();
    }
}
