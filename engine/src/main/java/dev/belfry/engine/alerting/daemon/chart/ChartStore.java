package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.daemon.ActiveRules;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.store.Results;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored results of one engine. It collects them as they come, and writes only when it is told to. */
public final class ChartStore {
    private static final int KEYS_AT_ONCE = 100;
    private static final int MOST_KEYS = 500_000;
    private static final int MOST_COSTS = 100;
    private static final int MOST_COST_GROUPS = 200;

    /** No monitor has this name. */
    private static final String COSTS = ":costs";

    /** @param at when it was read */
    public record Cost(CostReport report, Instant at) {}

    private final Duration retention;
    private final InstantSource clock;
    private final Supplier<ActiveRules> rules;
    private final Results results;
    private final PendingPoints pendingPoints = new PendingPoints();

    public ChartStore(Engine engine) {
        this.retention = engine.config().retention();
        this.clock = engine::now;
        this.rules = engine::inForce;
        this.results = new Results(engine.store().database());
        engine.listen(round -> round.forEach(evaluation -> {
            if (evaluation instanceof Evaluation.Judged judged) {
                pendingPoints.add(judged);
            }
        }));
        engine.listenToReports((report, made) -> made.costs().forEach(this::add));
    }

    /** Writes the keys that have waited longest, in short transactions. */
    public void flush(int mostKeys) {
        write(pendingPoints.take(mostKeys));
    }

    public void prune() {
        results.prune(clock.instant().minus(retention), MOST_KEYS);
    }

    /** What is stored of a key, and what this node has yet to store. */
    public Trace trace(MonitorId monitor, Key key) {
        Trace fresh = Trace.of(monitor, key, pendingPoints.of(monitor, key));
        return results.get(List.of(fresh.id()), Trace.class)
                .getOrDefault(fresh.id(), fresh)
                .plus(fresh);
    }

    /** @param id of an alert, open or not */
    public Optional<Trace> trace(String id) {
        return id.startsWith(COSTS)
                ? Optional.empty()
                : read(List.of(id)).stream().findFirst();
    }

    /** The monitor's keys that hold the text, by key and source. */
    public List<Trace> traces(String monitor, String text, int skip, int most) {
        return read(results.ids(listOf(monitor), text, skip, most));
    }

    public int count(String monitor, String text) {
        return results.count(listOf(monitor), text);
    }

    /** The latest for each source and grouping. */
    public List<Cost> costs() {
        List<String> ids = results.ids(COSTS, "", 0, MOST_COSTS);
        Map<String, Cost> found = results.get(ids, Cost.class);
        return ids.stream().flatMap(id -> Stream.ofNullable(found.get(id))).toList();
    }

    void add(CostReport whole) {
        var report = new CostReport(
                whole.source(),
                whole.from(),
                whole.to(),
                whole.autoSuspendSeconds(),
                whole.by(),
                whole.groups().stream().limit(MOST_COST_GROUPS).toList(),
                whole.warehouses());
        String label = report.source() + " " + report.by();
        results.put(
                List.of(new Results.Row(COSTS + label, COSTS, label, new Cost(report, clock.instant()))),
                clock.instant());
    }

    /** Should two nodes write one key at the same moment, the chart lacks the points of one of them. */
    synchronized void write(List<Trace> traces) {
        for (List<Trace> batch : Lists.chunks(traces, KEYS_AT_ONCE)) {
            Map<String, Trace> stored =
                    results.get(batch.stream().map(Trace::id).toList(), Trace.class);
            results.put(
                    batch.stream()
                            .map(fresh ->
                                    rowOf(stored.getOrDefault(fresh.id(), fresh).plus(fresh)))
                            .toList(),
                    clock.instant());
        }
    }

    private Results.Row rowOf(Trace trace) {
        return new Results.Row(
                trace.id(),
                listOf(trace.monitor()),
                trace.key() + " " + trace.source(),
                trace.thinned(clock.instant(), retention));
    }

    /** With the team in it, a monitor that takes over a name from another team does not inherit its keys. */
    private String listOf(String monitor) {
        String team = rules.get().monitorIndex().teamOf(monitor, Key.EMPTY);
        return team == null ? monitor : team + "/" + monitor;
    }

    private List<Trace> read(List<String> ids) {
        Map<String, Trace> found = results.get(ids, Trace.class);
        return ids.stream()
                .flatMap(id -> Stream.ofNullable(found.get(id)))
                .map(this::withPending)
                .toList();
    }

    private Trace withPending(Trace stored) {
        List<Monitor> named = rules.get().monitorIndex().named(stored.monitor());
        if (named.isEmpty()) {
            return stored;
        }
        Map<String, @Nullable String> instance = stored.key().asMap();
        Map<String, @Nullable String> key = stored.key().asMap();
        instance.keySet().retainAll(named.get(0).id().instance().names());
        key.keySet().retainAll(named.get(0).which().keyNames());
        var monitor = new MonitorId(stored.monitor(), stored.source(), Key.of(instance));
        return stored.plus(Trace.of(monitor, Key.of(key), pendingPoints.of(monitor, Key.of(key))));
    }
}
