package dev.belfry.engine.interfaces.demo;

import dev.belfry.engine.alerting.daemon.view.DeliveryView;
import dev.belfry.engine.alerting.daemon.view.Views;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The notifications that have been delivered since the last look, as lines for a terminal. */
public final class Ticker {
    private static final int LOOKED_AT = 50;
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Map<String, String> HEADINGS =
            Map.of("trigger", "FIRING", "resolve", "RESOLVED", "acknowledge", "ACKED");

    private final Views views;
    private Set<Long> seen;

    public Ticker(Views views) {
        this.views = views;
        this.seen = ids(delivered());
    }

    public List<String> news() {
        List<DeliveryView> delivered = delivered();
        List<String> lines = delivered.stream()
                .filter(delivery -> !seen.contains(delivery.id()))
                .sorted(Comparator.comparing(DeliveryView::id))
                .map(Ticker::line)
                .toList();
        seen = ids(delivered);
        return lines;
    }

    private List<DeliveryView> delivered() {
        return views.deliveries(false, LOOKED_AT).stream()
                .filter(delivery -> delivery.status() == DeliveryView.Status.DELIVERED)
                .toList();
    }

    private static Set<Long> ids(List<DeliveryView> deliveries) {
        return deliveries.stream().map(DeliveryView::id).collect(Collectors.toSet());
    }

    private static String line(DeliveryView delivery) {
        return "%s  %-8s  %s  -> %s"
                .formatted(
                        CLOCK.format(delivery.at()),
                        HEADINGS.getOrDefault(delivery.event(), delivery.event().toUpperCase(Locale.ROOT)),
                        delivery.summary().replaceFirst("^(Resolved|Acknowledged|Update): ", ""),
                        delivery.to());
    }
}
