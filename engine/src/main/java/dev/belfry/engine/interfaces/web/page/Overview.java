package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.DeliveryView;
import dev.belfry.engine.alerting.daemon.view.OpenAlert;
import dev.belfry.engine.alerting.daemon.view.OpenAlerts;
import dev.belfry.engine.alerting.daemon.view.Status;
import dev.belfry.engine.alerting.daemon.view.Views;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * What is open, and the health of what alerts depend on.
 *
 * @param counts of the alerts that match the search
 */
public record Overview(Paged<AlertView> alerts, Map<Tab, Integer> counts, Status status, List<DeliveryView> latest) {
    private static final int LATEST = 5;

    public enum Tab {
        FIRING,
        ACKNOWLEDGED,
        MUTED,
        PENDING;

        static Tab of(OpenAlert alert) {
            return switch (alert.state()) {
                case FIRING, RECOVERING -> FIRING;
                case ACKNOWLEDGED -> ACKNOWLEDGED;
                case MUTED -> MUTED;
                case PENDING -> PENDING;
            };
        }
    }

    public static Overview of(Views views, Frame frame) {
        OpenAlerts found = views.open("*").where(frame.search()::matches);
        Map<Tab, Integer> counts = new EnumMap<>(Tab.class);
        found.all().forEach(alert -> counts.merge(Tab.of(alert), 1, Integer::sum));
        String state = frame.param("state");
        OpenAlerts shown = state.isEmpty()
                ? found
                : found.where(alert -> state.equalsIgnoreCase(Tab.of(alert).name()));
        return new Overview(
                Paged.of(shown.size(), frame, Paged.ROWS, skip -> shown.views(skip, Paged.ROWS)),
                counts,
                views.status(),
                views.deliveries(false, LATEST));
    }

    public int count(Tab tab) {
        return counts.getOrDefault(tab, 0);
    }
}
