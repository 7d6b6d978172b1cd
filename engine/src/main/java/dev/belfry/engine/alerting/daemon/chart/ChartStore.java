package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.store.Results;
import dev.belfry.engine.querying.cost.CostQuestion;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Report;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored results of one engine. It collects them as they come, and writes only when it is told to. */
public final class ChartStore {
    private static final int KEYS_AT_ONCE = 100;
    private static final int MOST_KEYS = 500_000;
    private static final int MOST_COSTS = 100;
    private static final int MOST_COST_GROUPS = 200;

    /** A period is a fact of its own, so the newest are not thinned. */
    private static final int WHOLE_PERIODS = 300;

    /** No monitor has this name. */
    private static final String COSTS = ":costs";

    /**
     * @param at when it was read
     * @param asked the table and columns as they were typed; null if that was not stored
     */
    public record Cost(
            CostReport report, Instant at, @Nullable String asked) {
        public boolean answers(CostQuestion question) {
            return asked == null || asked.equals(asked(question.table(), question.by()));
        }

        private static String asked(@Nullable String table, List<String> by) {
            return table + " " + by;
        }
    }

    private final Duration retention;
    private final InstantSource clock;
    private final Supplier<ActiveRules> rules;
    private final Results results;
    private final Definitions definitions = new Definitions();
    private final PendingPoints pendingPoints = new PendingPoints(definitions);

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
        engine.listenToReports((report, made) -> {
            if (report.content() instanceof Report.Cost asked) {
                made.costs().forEach(cost -> add(cost, asked.table(), asked.by()));
            }
        });
    }

    /** Writes the keys that have waited longest, in short transactions. */
    public void flush(int mostKeys) {
        write(pendingPoints.take(mostKeys));
    }

    public void prune() {
        definitions.clear();
        results.prune(clock.instant().minus(retention), MOST_KEYS);
    }

    /** What is stored of a key, and what this node has yet to store. */
    public Trace trace(MonitorId monitor, Key key) {
        Monitor inForce = rules.get().monitorIndex().get(monitor);
        Trace fresh = inForce == null ? Trace.of(monitor, key, null, Stream.empty()) : pendingPoints.of(inForce, key);
        return results.get(List.of(fresh.id()), Trace.class)
                .getOrDefault(fresh.id(), fresh)
                .plus(fresh);
    }

    /** @param id of an alert, open or not */
    public Optional<Trace> trace(String id) {
        return id.startsWith(COSTS) ? Optional.empty() : traces(List.of(id)).findFirst();
    }

    /** The keys that the monitor has as it is now defined, by key and source. Once it is removed, all that it had. */
    public List<Results.Listed> keys(String monitor) {
        Set<String> inForce = rules.get().monitorIndex().named(monitor).stream()
                .map(definitions::of)
                .collect(Collectors.toSet());
        return results.list(listOf(monitor)).stream()
                .filter(key -> inForce.isEmpty() || key.definition() == null || inForce.contains(key.definition()))
                .toList();
    }

    /** The latest for each source and grouping. One that does not say what was asked gives way to any that does. */
    public List<Cost> costs() {
        List<String> ids = results.list(COSTS).stream()
                .map(Results.Listed::id)
                .limit(MOST_COSTS)
                .toList();
        Map<String, Cost> found = results.get(ids, Cost.class);
        Set<String> known = found.values().stream()
                .filter(cost -> cost.asked() != null)
                .map(cost -> cost.report().source())
                .collect(Collectors.toSet());
        return ids.stream()
                .flatMap(id -> Stream.ofNullable(found.get(id)))
                .filter(cost ->
                        cost.asked() != null || !known.contains(cost.report().source()))
                .toList();
    }

    void add(CostReport whole, @Nullable String table, List<String> by) {
        var report = new CostReport(
                whole.source(),
                whole.from(),
                whole.to(),
                whole.autoSuspendSeconds(),
                whole.by(),
                whole.groups().stream().limit(MOST_COST_GROUPS).toList(),
                whole.warehouses());
        String asked = Cost.asked(table, by);
        String label = report.source() + " " + asked;
        results.put(
                List.of(new Results.Row(
                        COSTS + label, COSTS, label, null, 0, new Cost(report, clock.instant(), asked))),
                clock.instant());
    }

    /** Should two nodes write one key at the same moment, the chart lacks the points of one of them. */
    synchronized void write(List<Trace> traces) {
        // Points that waited through an edit of their rule must not replace those of the new one.
        for (List<Trace> batch :
                Lists.chunks(traces.stream().filter(this::isCurrent).toList(), KEYS_AT_ONCE)) {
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

    private Results.Row rowOf(Trace whole) {
        int unthinned = monitorOf(whole).filter(Backfill::suits).isPresent() ? WHOLE_PERIODS : 0;
        Trace trace = whole.thinned(clock.instant(), retention, unthinned);
        return new Results.Row(
                trace.id(), listOf(trace.monitor()), trace.label(), trace.definition(), trace.troubledAt(), trace);
    }

    /** With the team in it, a monitor that takes over a name from another team does not inherit its keys. */
    private String listOf(String monitor) {
        String team = rules.get().monitorIndex().teamOf(monitor, Key.EMPTY);
        return team == null ? monitor : team + "/" + monitor;
    }

    /** In the order of the ids, without those of another definition. */
    public Stream<Trace> traces(List<String> ids) {
        return Lists.chunks(ids, KEYS_AT_ONCE).stream()
                .flatMap(some -> some.stream().map(results.get(some, Trace.class)::get))
                .filter(Objects::nonNull)
                .map(this::withPending)
                .filter(trace -> !trace.points().isEmpty());
    }

    private Trace withPending(Trace stored) {
        return monitorOf(stored)
                .map(monitor -> {
                    Key key = part(stored.key(), monitor.which().keyNames());
                    Trace fresh = pendingPoints.of(monitor, key);
                    return fresh.id().equals(stored.id())
                            ? stored.plus(fresh).onDaysOf(monitor)
                            : stored.with(List.of());
                })
                .orElse(stored);
    }

    private boolean isCurrent(Trace trace) {
        return monitorOf(trace)
                .map(monitor -> trace.isOf(definitions.of(monitor)))
                .orElse(true);
    }

    private Optional<Monitor> monitorOf(Trace trace) {
        MonitorIndex monitors = rules.get().monitorIndex();
        return monitors.named(trace.monitor()).stream()
                .findFirst()
                .map(first -> monitors.get(new MonitorId(
                        trace.monitor(),
                        trace.source(),
                        part(trace.key(), first.id().instance().names()))));
    }

    private static Key part(Key key, List<String> names) {
        Map<String, @Nullable String> parts = key.asMap();
        parts.keySet().retainAll(names);
        return Key.of(parts);
    }
}
