package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.store.Delivery;
import dev.belfry.engine.alerting.store.Outbox;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Answers questions about one engine. */
public record Views(Engine engine) {
    private static final int MOST_SILENCES = 10;

    public Status status() {
        return Status.of(engine, engine.sender().health());
    }

    /** @param monitor a name or a glob */
    public OpenAlerts open(String monitor) {
        return OpenAlerts.of(engine, monitor);
    }

    /** The most pressing first. */
    public List<AlertView> alerts(Selector selector) {
        return open(selector.monitor())
                .where(open -> selector.matches(open.alert(), open.wording().labels()))
                .views();
    }

    /** Those in force or yet to start, the first to end first. */
    public List<Silence> silences() {
        Instant now = engine.now();
        return engine.alertState().silences().committed().values().stream()
                .filter(silence -> silence.until().isAfter(now))
                .sorted(Comparator.comparing(Silence::until))
                .toList();
    }

    /** The first few of {@link #silences()} that cover this key of the monitor; for an empty key, all of it. */
    public List<Silence> silences(MonitorId monitor, Key key, Map<String, String> labels) {
        return silences().stream()
                .filter(silence -> silence.selector().matches(monitor, key, labels))
                .limit(MOST_SILENCES)
                .toList();
    }

    /** Newest first. */
    public List<DeliveryView> deliveries(boolean onlyFailed, int most) {
        return deliveries(onlyFailed, Outbox.NEWEST, most);
    }

    public List<DeliveryView> deliveries(boolean onlyFailed, long beforeId, int most) {
        Outbox outbox = engine.store().outbox();
        return (onlyFailed ? outbox.failed(beforeId, most) : outbox.recent(beforeId, most))
                .stream().map(DeliveryView::of).toList();
    }

    /** @param selector names one monitor, which may be a removed one */
    public Why why(Selector selector, int most) {
        List<TimelineEntry> entries =
                engine.store().timeline().ofMonitor(selector.monitor(), entry -> concerns(entry, selector), most);
        if (entries.isEmpty()) {
            engine.controls().requireKnown(selector.monitor());
        }
        List<AlertView> alerts = alerts(selector);
        return new Why(selector.monitor(), Findings.of(engine, selector, alerts), alerts, moments(entries));
    }

    /** The entries, each message with what became of it. */
    public List<Why.Moment> moments(List<TimelineEntry> entries) {
        Map<String, List<Delivery>> deliveries = new HashMap<>();
        return entries.stream()
                .map(entry -> new Why.Moment(
                        entry.at(),
                        entry.source(),
                        entry.key(),
                        entry.alert(),
                        entry.kind(),
                        entry.text() + fate(entry, deliveries)))
                .toList();
    }

    private String fate(TimelineEntry entry, Map<String, List<Delivery>> deliveries) {
        String incident = entry.incident();
        return incident == null
                ? ""
                : deliveries
                        .computeIfAbsent(incident, id -> engine.store().outbox().ofIncident(id, 1_000))
                        .stream()
                        .filter(delivery -> delivery.notification().at().equals(entry.at()))
                        .map(DeliveryView::of)
                        .filter(delivery -> entry.text().startsWith(delivery.event()))
                        .findFirst()
                        .map(delivery -> ": " + delivery.fate())
                        .orElse("");
    }

    private static boolean concerns(TimelineEntry entry, Selector selector) {
        return (selector.source() == null || selector.source().equals(entry.source()))
                && (entry.alert() == null
                        ? entry.key().agreesWith(selector.key())
                        : entry.key().includes(selector.key()));
    }
}
