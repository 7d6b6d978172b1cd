package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.state.Attempts;
import dev.belfry.engine.alerting.alert.state.CatchUp;
import dev.belfry.engine.alerting.alert.state.Explained;
import dev.belfry.engine.alerting.alert.state.KeptBack;
import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.engine.alerting.alert.state.TransactionalMap;
import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.querying.lineage.KnownLineage;
import dev.belfry.engine.querying.watch.table.WatchedTable;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's working state: held in memory, and changed only together with its copy in the database. In a cluster,
 * a change first takes in those of other nodes.
 */
public final class State {
    /**
     * The rule files in force.
     *
     * @param texts each file's last good version
     * @param errors what is wrong with the present version of each broken file
     * @param stranded monitors that a broken file names, and that may have been moved there
     * @param versions digests of the folder that these came from, and then of earlier ones
     */
    public record Rules(
            Map<String, String> texts, Map<String, String> errors, Set<String> stranded, List<String> versions) {}

    /**
     * The rows of a {@code for_each} query.
     *
     * @param trouble why its latest answer was not taken
     */
    public record ForEachRows(
            @Nullable List<Map<String, @Nullable String>> lastGood,
            @Nullable Trouble trouble) {
        public enum Trouble {
            SOURCE_DOWN,
            FAILED,
            SUDDENLY_EMPTY
        }
    }

    /**
     * The rows of a rule table as they were last read, good and bad.
     *
     * @param texts each as a rule file, by its name
     * @param trouble why its latest answer was not taken
     */
    public record RuleTableRows(
            Map<String, String> texts, @Nullable String trouble) {
        public static final RuleTableRows NONE = new RuleTableRows(Map.of(), null);
    }

    private static final String LOCK = "state";
    private static final String ONLY = "";

    private final StateDatabase database;
    private final InstantSource clock;
    private final AlertState alertState = new AlertState();
    private final AlertSlices alertsByMonitor = new AlertSlices(alertState.alertsByMonitor(), new TransactionalMap<>());
    private final TransactionalMap<String, Rules> rules = new TransactionalMap<>();
    private final TransactionalMap<String, KnownLineage> lineage = new TransactionalMap<>();
    private final TransactionalMap<MonitorId, ForEachRows> rows = new TransactionalMap<>();
    private final TransactionalMap<String, RuleTableRows> ruleTables = new TransactionalMap<>();
    private final TransactionalMap<StoredWatch.Entry, WatchedTable> watched = new TransactionalMap<>();
    private final TransactionalMap<String, String> notes = new TransactionalMap<>();
    private final TransactionalMap<String, Nodes.Node> nodes = new TransactionalMap<>();

    // The maps commit in this order. An evaluation compares runs to learn whether its memory is out of date, so the
    // runs come last.
    private final Map<String, StoredMap<?, ?>> maps = StoredMap.byName(
            new StoredMap<>("books", alertsByMonitor.slices(), String.class, MonitorAlerts.class),
            new StoredMap<>("recalls", alertState.memories(), MonitorId.class, StoredMemory.class),
            new StoredMap<>("silences", alertState.silences(), String.class, Silence.class),
            new StoredMap<>("attempts", alertState.attempts(), String.class, Attempts.class),
            new StoredMap<>("kept back", alertState.keptBack(), String.class, KeptBack.class),
            new StoredMap<>("rules", rules, String.class, Rules.class),
            new StoredMap<>("catch-ups", alertState.catchUps(), String.class, CatchUp.class),
            new StoredMap<>("explanations", alertState.explanations(), String.class, Explained.class),
            new StoredMap<>("lineage", lineage, String.class, KnownLineage.class),
            new StoredMap<>("rows", rows, MonitorId.class, ForEachRows.class),
            new StoredMap<>("rule tables", ruleTables, String.class, RuleTableRows.class),
            new StoredMap<>("watched", watched, StoredWatch.Entry.class, WatchedTable.class),
            new StoredMap<>("notes", notes, String.class, String.class),
            new StoredMap<>("nodes", nodes, String.class, Nodes.Node.class),
            new StoredMap<>("runs", alertState.runs(), MonitorId.class, Run.class));
    private long revision = -1;

    public State(StateDatabase database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
        refresh();
    }

    public AlertState alertState() {
        return alertState;
    }

    public Rules rules() {
        return rules.committed().getOrDefault(ONLY, new Rules(Map.of(), Map.of(), Set.of(), List.of()));
    }

    /** Grows whenever the rule files, the rows or the lineage change. */
    public long rulesVersion() {
        return rules.version() + rows.version() + lineage.version();
    }

    /** Call it within {@link #change}. */
    public void publish(Rules next) {
        rules.put(ONLY, next);
    }

    /** By the family's name and source. */
    public TransactionalMap<MonitorId, ForEachRows> rows() {
        return rows;
    }

    /** By the table's name. Change them only together with the {@link #rules()} that they make. */
    public TransactionalMap<String, RuleTableRows> ruleTables() {
        return ruleTables;
    }

    /** By source. */
    public TransactionalMap<String, KnownLineage> lineage() {
        return lineage;
    }

    TransactionalMap<StoredWatch.Entry, WatchedTable> watched() {
        return watched;
    }

    TransactionalMap<String, Nodes.Node> nodes() {
        return nodes;
    }

    /** Single facts, such as when a report was last sent. */
    public TransactionalMap<String, String> notes() {
        return notes;
    }

    /** Takes in what other nodes have changed. */
    public void refresh() {
        if (revision < 0 || database.isShared()) {
            synchronized (this) {
                revision = database.read(this::load);
            }
        }
    }

    /** Runs work that changes the maps, in one transaction with whatever else it writes. If that fails, nothing changes. */
    public synchronized <T> T write(Function<Handle, T> work) {
        try {
            T result = database.write(handle -> {
                database.lock(handle, LOCK);
                revision = load(handle);
                T done = work.apply(handle);
                save(handle);
                return done;
            });
            if (hasDraft()) {
                revision++;
            }
            forEachMap(TransactionalMap::commit);
            return result;
        } finally {
            forEachMap(TransactionalMap::rollback);
        }
    }

    /** {@link #write} for work without a result. */
    public void change(Consumer<Handle> work) {
        write(handle -> {
            work.accept(handle);
            return handle;
        });
    }

    /** Drops the traces of what was removed before then. */
    public void prune(Instant before) {
        database.change(handle ->
                handle.execute("delete from documents where body is null and changed_at < ?", before.toEpochMilli()));
    }

    private long load(Handle handle) {
        long stored =
                handle.select("select number from revision").mapTo(Long.class).one();
        if (stored != revision) {
            try {
                handle.select("select shelf, id, body from documents where revision > ?", revision)
                        .setFetchSize(Bulk.ROWS_AT_ONCE)
                        .map((row, context) ->
                                new StoredMap.Document(row.getString(1), row.getString(2), row.getString(3)))
                        // A newer node may know maps that this one does not.
                        .filter(document -> maps.containsKey(document.map()))
                        .forEach(document ->
                                Objects.requireNonNull(maps.get(document.map())).load(document));
                alertsByMonitor.join();
                forEachMap(TransactionalMap::commit);
            } finally {
                forEachMap(TransactionalMap::rollback);
            }
        }
        return stored;
    }

    private void save(Handle handle) {
        alertsByMonitor.cut();
        if (hasDraft()) {
            maps.values().forEach(stored -> stored.save(handle, revision + 1, clock.millis()));
            handle.execute("update revision set number = ?", revision + 1);
        }
    }

    private void forEachMap(Consumer<TransactionalMap<?, ?>> action) {
        action.accept(alertState.alertsByMonitor());
        maps.values().forEach(stored -> action.accept(stored.map()));
    }

    private boolean hasDraft() {
        return maps.values().stream().anyMatch(stored -> !stored.map().draft().isEmpty());
    }
}
