package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.outbox.Delivery;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.support.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The part of the timeline that one caller may see. Each list has the latest entries, oldest first. */
public record TimelineView(Store store, Visibility visibility) {
    /** @param selector names one monitor */
    public List<Why.Moment> of(Selector selector, int most) {
        return visibility.seesName(selector.monitor())
                ? moments(store.timeline()
                        .ofMonitor(selector.monitor(), entry -> concerns(entry, selector) && sees(entry), most))
                : List.of();
    }

    /** Over all the times that the alert has fired. */
    public List<TimelineEntry> ofAlert(String id, int most) {
        return store.timeline().ofAlert(id, most).stream().filter(this::sees).toList();
    }

    /** The entries, each message with what became of it. */
    public List<Why.Moment> moments(List<TimelineEntry> entries) {
        Map<String, List<Delivery>> deliveries = new HashMap<>();
        return Lists.mapped(
                entries,
                entry -> new Why.Moment(
                        entry.at(),
                        entry.source(),
                        entry.key(),
                        entry.alert(),
                        entry.kind(),
                        entry.text() + fate(entry, deliveries)));
    }

    private String fate(TimelineEntry entry, Map<String, List<Delivery>> deliveries) {
        if (entry.incident() == null) {
            return "";
        }
        Outbox outbox = visibility.ownPartOf(store.outbox());
        return deliveries.computeIfAbsent(entry.incident(), id -> outbox.ofIncident(id, 1_000)).stream()
                .filter(delivery -> delivery.notification().at().equals(entry.at()))
                .map(DeliveryView::of)
                .filter(delivery -> entry.text().startsWith(delivery.event()))
                .findFirst()
                .map(delivery -> ": " + delivery.fate())
                .orElse("");
    }

    private boolean sees(TimelineEntry entry) {
        return visibility.sees(entry.monitor(), entry.source(), entry.key());
    }

    private static boolean concerns(TimelineEntry entry, Selector selector) {
        return (selector.source() == null || selector.source().equals(entry.source()))
                && (entry.alert() == null
                        ? entry.key().agreesWith(selector.key())
                        : entry.key().includes(selector.key()));
    }
}
