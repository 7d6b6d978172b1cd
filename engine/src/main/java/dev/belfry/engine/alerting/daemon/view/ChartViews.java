package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.daemon.Visibility;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.chart.Trace;
import java.util.List;
import java.util.Optional;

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

    /** The monitor's keys that hold the text, by key and source. */
    public List<Trace> traces(String monitor, String text, int skip, int most) {
        return visibility.seesName(monitor)
                ? store.traces(monitor, text, skip, most).stream()
                        .filter(this::sees)
                        .toList()
                : List.of();
    }

    public int count(String monitor, String text) {
        return visibility.seesName(monitor) ? store.count(monitor, text) : 0;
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
