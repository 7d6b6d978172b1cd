package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One key of one monitor, whether or not it has an alert just now.
 *
 * @param key the monitor's instance, then the values of {@code by}
 */
public record MonitorKey(
        String id,
        String monitor,
        String source,
        Key key,
        @Nullable Alert open) {
    /** @throws Refusal if nothing is known of it */
    public static MonitorKey find(Views views, ChartViews charts, String monitor, String id) {
        Optional<MonitorKey> found = !id.matches("\\p{XDigit}+")
                ? Optional.empty()
                : views.open(monitor).withId(id).all().stream()
                        .map(OpenAlert::alert)
                        .findFirst()
                        .map(alert ->
                                new MonitorKey(id, monitor, alert.monitor().source(), alert.fullKey(), alert))
                        .or(() -> views.timeline().ofAlert(id, 1).stream()
                                .findFirst()
                                .map(entry -> new MonitorKey(id, entry.monitor(), entry.source(), entry.key(), null)))
                        .or(() -> charts.trace(id)
                                .map(trace -> new MonitorKey(id, trace.monitor(), trace.source(), trace.key(), null)));
        return found.filter(subject -> subject.monitor().equals(monitor))
                .orElseThrow(
                        () -> Refusal.notFound(monitor + " has no such alert, or its history is past the retention"));
    }

    public Selector selector() {
        return new Selector(monitor, source, key, Map.of());
    }

    /** Empty for Belfry's own alerts, and once the monitor is removed. */
    public Optional<Monitor> monitorIn(MonitorIndex monitorIndex) {
        return monitorIndex.named(monitor).stream()
                .filter(each ->
                        each.source().equals(source) && key.includes(each.id().instance()))
                .findFirst();
    }
}
