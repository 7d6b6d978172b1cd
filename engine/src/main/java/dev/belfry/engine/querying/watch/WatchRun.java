package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.rhythm.Rhythm;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.catalog.CatalogColumn;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.querying.watch.table.AbsentTable;
import dev.belfry.engine.querying.watch.table.Cycle;
import dev.belfry.engine.querying.watch.table.Day;
import dev.belfry.engine.querying.watch.table.TableCheck;
import dev.belfry.engine.querying.watch.table.WatchedTable;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One evaluation of one {@code watch} monitor: it lists the tables, and gives each check what it needs. */
final class WatchRun {
    private static final Logger LOG = LoggerFactory.getLogger(WatchRun.class);

    /** Days are closed and rhythms learned at this rate at most, so that midnight delays no run. */
    private static final int TABLES_PER_MINUTE = 1_000;

    private static final int TABLES_PER_COLUMN_READ = 2_000;

    /** After this many counts have met a lock or timed out, the others are left to the next evaluation. */
    private static final int MOST_FAILED_COUNTS = 3;

    /** A table's rhythm, as learned up to the start of a day. It is null while the table has too little history. */
    record Learned(
            Instant until,
            Rhythm.Settings settings,
            @Nullable Rhythm rhythm) {}

    private final Cycle cycle;
    private final Monitor monitor;
    private final WatchedSource source;
    private final WatchStore store;
    private final TableHistory history;
    private final Map<TableId, Learned> rhythms;
    private final Map<TableId, WatchedTable> known;
    private final List<Verdict> verdicts = new ArrayList<>();
    private final WatchStore.Changes changes;
    private int failedCounts;

    /** @param rhythms kept from one run of the monitor to the next */
    WatchRun(Cycle cycle, WatchedSource source, WatchStore store, Map<TableId, Learned> rhythms) {
        this.cycle = cycle;
        this.monitor = cycle.monitor();
        this.source = source;
        this.store = store;
        this.history = new TableHistory(store.series(), monitor.source(), monitor.timezone());
        this.rhythms = rhythms;
        this.known = store.tables(monitor.id());
        this.changes = new WatchStore.Changes(cycle.at(), new HashMap<>(), new HashSet<>(), new HashMap<>());
    }

    List<Verdict> run() {
        List<TableCheck> tables = list(((Which.Tables) monitor.which().from()).globs());
        readColumns(tables);
        if (store.lasts()) {
            new PastReader(cycle, source, history).read(tables).forEach(rhythms::remove);
        }
        closeDays(tables);
        learnRhythms(tables);
        for (TableCheck table : tables) {
            Long exact = table.needsCount() ? count(table.id()) : null;
            if (exact != null) {
                table.setCount(exact);
            }
            verdicts.addAll(table.verdicts());
            remember(table.id(), table.remembered());
        }
        store.save(monitor.id(), changes);
        return verdicts;
    }

    /** Judges the tables that cannot be looked at, and returns the others. */
    private List<TableCheck> list(TableGlobs globs) {
        List<CatalogTable> listed = source.catalog().tables(globs).stream()
                .sorted(Comparator.comparing(CatalogTable::id))
                .toList();
        // Asking for the source's own database takes a statement, and only a glob with three names needs it.
        boolean namesDatabases = Stream.concat(globs.included().stream(), globs.excepted().stream())
                .anyMatch(glob -> glob.database() != null);
        String own = namesDatabases ? source.catalog().namespace().database() : null;
        Map<TableId, WatchedTable> unlisted = new LinkedHashMap<>(known);
        listed.forEach(table -> unlisted.remove(table.id()));
        for (TableId id : List.copyOf(unlisted.keySet())) {
            if (!globs.matches(id, own)) {
                unlisted.remove(id);
                known.remove(id);
                remember(id, null);
            }
        }
        GlobFaults faults = GlobFaults.find(globs, listed, known, source.catalog(), own);
        Map<TableId, String> causes = faults.causes();
        if (causes.size() == Set.copyOf(globs.included()).size()) {
            throw new SourceException(SourceException.Kind.STATEMENT, String.join("; ", causes.values()));
        }
        causes.forEach((glob, cause) -> verdicts.add(Cycle.error(Key.of(TableId.KEY, glob.toString()), cause)));
        unlisted.forEach((id, before) ->
                take(id, faults.cover(id) ? AbsentTable.unlisted(cycle, id, before) : missing(id, before)));
        List<TableCheck> tables = new ArrayList<>();
        for (CatalogTable table : listed) {
            if (table.readable()) {
                tables.add(new TableCheck(cycle, table, known.get(table.id())));
            } else {
                take(table.id(), AbsentTable.unreadable(cycle, table.id(), known.get(table.id())));
            }
        }
        return tables;
    }

    private AbsentTable missing(TableId id, WatchedTable before) {
        return AbsentTable.missing(cycle, id, before, source.catalog().absence(id));
    }

    private void readColumns(List<TableCheck> all) {
        for (List<TableCheck> tables :
                Lists.chunks(all.stream().filter(TableCheck::needsColumns).toList(), TABLES_PER_COLUMN_READ)) {
            Map<TableId, List<CatalogColumn>> columns = source.catalog()
                    .columns(tables.stream().map(TableCheck::listed).toList());
            for (TableCheck table : tables) {
                List<CatalogColumn> own = columns.get(table.id());
                if (own != null) {
                    table.setColumns(own)
                            .ifPresent(added -> changes.addedColumns().put(table.id(), added));
                }
            }
        }
    }

    private void closeDays(List<TableCheck> tables) {
        long left = allowance();
        for (TableCheck table : tables) {
            Day day = table.finishedDay();
            if (day != null && left-- > 0) {
                table.closeDay(() -> history.growth(table.id(), day.start()), () -> count(table.id()));
                history.add(table.id(), day);
            }
        }
        history.flush();
    }

    private void learnRhythms(List<TableCheck> tables) {
        Rhythm.Settings settings = Rhythm.Settings.of(monitor, cycle.watch().sensitivity());
        String fingerprint = settings.fingerprint();
        long left = allowance();
        for (TableCheck table : tables) {
            Instant until = table.needsRhythm(fingerprint);
            // A rhythm is kept for the day, so it waits until yesterday is in the history.
            if (until == null || table.finishedDay() != null) {
                continue;
            }
            Learned learned = rhythms.get(table.id());
            if (learned == null
                    || !learned.until().equals(until)
                    || !learned.settings().equals(settings)) {
                if (left-- <= 0) {
                    continue;
                }
                learned = new Learned(until, settings, Rhythm.learn(history.loads(table.id(), until), until, settings));
                rhythms.put(table.id(), learned);
            }
            table.setRhythm(learned.rhythm(), fingerprint);
        }
    }

    private long allowance() {
        return TABLES_PER_MINUTE * Math.max(1, cycle.interval().toMinutes());
    }

    private @Nullable Long count(TableId table) {
        try {
            return failedCounts < MOST_FAILED_COUNTS ? source.count(table) : null;
        } catch (SourceException e) {
            failedCounts += e.kind() == SourceException.Kind.STATEMENT ? 0 : 1;
            LOG.warn("{} cannot count the rows of {}: {}", monitor.name(), table, e.getMessage());
            return null;
        }
    }

    private void take(TableId id, AbsentTable table) {
        verdicts.addAll(table.verdicts());
        remember(id, table.remembered());
    }

    private void remember(TableId id, @Nullable WatchedTable table) {
        if (table == null) {
            changes.forgotten().add(id);
            rhythms.remove(id);
        } else if (!table.equals(known.get(id))) {
            changes.tables().put(id, table);
        }
    }
}
