package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.store.Results;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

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
        return store.trace(id).filter(this::sees);
    }

    /** The ids of the monitor's keys, by key and source. The test gets both as one text, in lower case. */
    public List<String> keys(String monitor, Predicate<String> wanted) {
        return visibility.seesName(monitor)
                ? store.keys(monitor).stream()
                        .filter(key -> wanted.test(key.label()))
                        .map(Results.Listed::id)
                        .toList()
                : List.of();
    }

    public List<Trace> traces(List<String> ids) {
        return store.traces(ids).stream().filter(this::sees).toList();
    }

    public List<ChartStore.Cost> costs() {
        return store.costs().stream()
                .filter(cost -> visibility.seesSource(cost.report().source()))
                .toList();
    }

    private boolean sees(Trace trace) {
        return visibility.sees(trace.monitor(), trace.source(), trace.key());
    }
}
