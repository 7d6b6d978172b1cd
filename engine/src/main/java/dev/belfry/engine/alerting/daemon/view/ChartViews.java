package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.chart.CostCards;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.store.Results;
import dev.belfry.rules.model.Monitor;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stored results that one caller may see. */
public final class ChartViews {
    private final ChartStore store;
    private final Visibility visibility;

    public ChartViews(ChartStore store, Visibility visibility) {
        this.store = store;
        this.visibility = visibility;
    }

    /** @param alert one that the caller sees */
    public Trace trace(Alert alert) {
        return store.trace(alert.monitor(), alert.key());
    }

    /** @param id of an alert, open or not */
    public Optional<Trace> trace(String id) {
        return traces(List.of(id)).findFirst();
    }

    /** The ids of the monitor's keys that match: those that were last in trouble first, and then by key and source. */
    public List<String> keys(String monitor, Search search) {
        List<Results.Listed> all = visibility.seesName(monitor) ? store.keys(monitor) : List.of();
        return (search.isEmpty() ? all.stream() : matching(all, search))
                .sorted(Comparator.comparingLong(Results.Listed::troubledAt).reversed())
                .map(Results.Listed::id)
                .toList();
    }

    /** A long key is listed by its start, so its results are read to find the rest. */
    private Stream<Results.Listed> matching(List<Results.Listed> keys, Search search) {
        List<String> shortened = keys.stream()
                .filter(Results.Listed::isShortened)
                .map(Results.Listed::id)
                .toList();
        Set<String> found = store.traces(shortened)
                .filter(trace -> search.matchesKey(trace.label()))
                .map(Trace::id)
                .collect(Collectors.toSet());
        return keys.stream()
                .filter(key -> key.isShortened() ? found.contains(key.id()) : search.matchesKey(key.label()));
    }

    /** They are read a few at a time, as the stream is used. */
    public Stream<Trace> traces(List<String> ids) {
        return store.traces(ids).filter(this::sees);
    }

    /** The instance whose key it is. Each row of a {@code for_each} may have its own limits and time zone. */
    public Optional<Monitor> monitorOf(Trace trace) {
        return Optional.ofNullable(store.monitorOf(trace));
    }

    public List<CostCards.Card> costs() {
        return store.costs().seenBy(visibility);
    }

    /** Those whose query history can be read at the press of a button. */
    public Set<String> costSources() {
        return store.costs().sources(visibility);
    }

    private boolean sees(Trace trace) {
        return visibility.sees(trace.monitor(), trace.source(), trace.key());
    }
}
