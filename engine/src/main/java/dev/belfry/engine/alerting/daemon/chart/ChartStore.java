package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.store.Results;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored results of one engine. It collects them as they come, and writes only when it is told to. */
public final class ChartStore {
    private static final int KEYS_AT_ONCE = 100;
    private static final int MOST_KEYS = 500_000;

    /** Each period or day is a result of its own, so the newest are not thinned. */
    private static final int UNTHINNED_PERIODS = 300;

    private final Engine engine;
    private final Results results;
    private final CostCards costs;
    private final PendingPoints pending = new PendingPoints();

    public ChartStore(Engine engine) {
        this.engine = engine;
        this.results = new Results(engine.store().database());
        this.costs = new CostCards(engine, results);
        engine.listen(round -> round.forEach(evaluation -> {
            if (evaluation instanceof Evaluation.Judged judged) {
                pending.add(judged);
            }
        }));
    }

    public CostCards costs() {
        return costs;
    }

    /** Writes the keys that have waited longest, in short transactions. */
    public void flush(int mostKeys) {
        write(pending.take(mostKeys));
    }

    /** Fills in the past of a monitor that {@link Backfill#suits}. It changes no alert and sends nothing. */
    public void readHistory(Monitor monitor) {
        List<Trace> read = Backfill.read(engine, monitor);
        // What was waiting is older than this reading, and must not be written over it.
        write(pending.take(monitor));
        write(read);
    }

    public void prune() {
        results.prune(engine.now().minus(engine.config().retention()), MOST_KEYS);
    }

    /** The keys that the monitor has as it is now defined, by key and source. Once it is removed, all that it had. */
    public List<Results.Listed> keys(String monitor) {
        Set<String> inForce =
                monitors().named(monitor).stream().map(Definitions::of).collect(Collectors.toSet());
        return results.list(ownerOf(monitor)).stream()
                .filter(key -> inForce.isEmpty() || key.definition() == null || inForce.contains(key.definition()))
                .toList();
    }

    /** What is stored of a key, and what this node has yet to store. */
    public Trace trace(MonitorId monitor, Key key) {
        Monitor inForce = monitors().get(monitor);
        Trace fresh = inForce == null ? Trace.of(monitor, key, null, Stream.empty()) : pending.of(inForce, key);
        return results.get(List.of(fresh.id()), Trace.class)
                .getOrDefault(fresh.id(), fresh)
                .plus(fresh);
    }

    /**
     * In the order of the ids, without those of another definition. They are read a few at a time.
     *
     * @param ids of alerts, open or not
     */
    public Stream<Trace> traces(List<String> ids) {
        return Lists.chunks(ids, KEYS_AT_ONCE).stream()
                .flatMap(some -> some.stream().map(results.get(some, Trace.class)::get))
                .filter(Objects::nonNull)
                .map(this::withPending)
                .filter(trace -> !trace.points().isEmpty());
    }

    private Trace withPending(Trace stored) {
        Monitor monitor = monitorOf(stored);
        if (monitor == null) {
            return stored;
        }
        Trace fresh = pending.of(monitor, part(stored.key(), monitor.which().keyNames()));
        // The ids differ if the stored key has other names than the monitor's keys now have.
        return fresh.id().equals(stored.id()) ? stored.plus(fresh).onDaysOf(monitor) : stored.with(List.of());
    }

    /** Should two nodes write one key at the same moment, the chart lacks the points of one of them. */
    private synchronized void write(List<Trace> traces) {
        // Points that waited through an edit of their rule must not replace those of the new one.
        for (List<Trace> batch :
                Lists.chunks(traces.stream().filter(this::isCurrent).toList(), KEYS_AT_ONCE)) {
            Map<String, Trace> stored = results.get(Lists.mapped(batch, Trace::id), Trace.class);
            results.put(
                    Lists.mapped(
                            batch,
                            fresh ->
                                    rowOf(stored.getOrDefault(fresh.id(), fresh).plus(fresh))),
                    engine.now());
        }
    }

    private boolean isCurrent(Trace trace) {
        Monitor monitor = monitorOf(trace);
        return monitor == null || trace.isOf(Definitions.of(monitor));
    }

    private Results.Row rowOf(Trace whole) {
        Monitor monitor = monitorOf(whole);
        Trace trace = whole.thinned(
                engine.now(),
                engine.config().retention(),
                monitor != null && Backfill.suits(monitor) ? UNTHINNED_PERIODS : 0);
        return new Results.Row(
                trace.id(), ownerOf(trace.monitor()), trace.label(), trace.definition(), trace.troubledAt(), trace);
    }

    /** With the team in it, a monitor that takes over a name from another team does not inherit its keys. */
    private String ownerOf(String monitor) {
        String team = monitors().teamOf(monitor, Key.EMPTY);
        return team == null ? monitor : team + "/" + monitor;
    }

    /** Null once it is removed. */
    public @Nullable Monitor monitorOf(Trace trace) {
        MonitorIndex monitors = monitors();
        List<Monitor> named = monitors.named(trace.monitor());
        if (named.isEmpty()) {
            return null;
        }
        Key instance = part(trace.key(), named.get(0).id().instance().names());
        return monitors.get(new MonitorId(trace.monitor(), trace.source(), instance));
    }

    private MonitorIndex monitors() {
        return engine.inForce().monitorIndex();
    }

    private static Key part(Key key, List<String> names) {
        Map<String, @Nullable String> parts = key.asMap();
        parts.keySet().retainAll(names);
        return Key.of(parts);
    }
}
