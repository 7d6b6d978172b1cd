package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Digests;
import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.step.Mention;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.model.Recipient;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The open incidents of one recipient for one monitor, and the way to send to them. */
public final class RecipientIncidents {
    private final StepContext context;
    private final LineageText lineageText;

    private final Recipient to;
    private final String audience;
    private final Map<String, Incident> incidents = new LinkedHashMap<>();
    private final Map<String, Incident> latestByAlert = new HashMap<>();
    private final Set<String> justTold = new HashSet<>();

    public RecipientIncidents(StepContext context, LineageText lineageText, Recipient to) {
        this.context = context;
        this.lineageText = lineageText;

        this.to = to;
        this.audience = context.deliveries().audienceOf(to);
    }

    Recipient to() {
        return to;
    }

    boolean isConversation() {
        DestinationConfig destination = context.config().destinations().get(to.destination());
        return destination != null && destination.type().isConversation();
    }

    List<Incident> incidents() {
        return List.copyOf(incidents.values());
    }

    void keep(Incident incident) {
        incidents.put(incident.id(), incident);
        for (String alert : incident.members().keySet()) {
            latestByAlert.merge(alert, incident, (old, next) -> next.pageOf(alert) >= old.pageOf(alert) ? next : old);
        }
    }

    /** Ids grow with time, so that a flood of incidents is stored side by side and not all over the indexes. */
    String newIncidentId(Alert first) {
        HexFormat hex = HexFormat.of();
        return hex.toHexDigits(context.now().getEpochSecond(), 9)
                + hex.toHexDigits(context.effects().notices().size(), 5)
                + Digests.of(List.of(
                        first.id(),
                        to.toString(),
                        first.since().toEpochMilli() + " " + first.page().number() + " "
                                + context.now().toEpochMilli()));
    }

    /** The incident that carried this alert's latest page. */
    Optional<Incident> latestFor(Alert alert) {
        return Optional.ofNullable(latestByAlert.get(alert.id()));
    }

    boolean hasHeard(Alert alert) {
        return latestFor(alert).filter(incident -> incident.carries(alert)).isPresent();
    }

    /** Takes over the alert's incidents from a recipient that reaches the same people under another name. */
    void takeOver(RecipientIncidents former, Alert alert) {
        Incident latest = former.latestFor(alert).orElseThrow();
        // Only an alert that was paged anew can have more than its latest.
        List<Incident> own = alert.page().number() == 1
                ? List.of(latest)
                : former.incidents().stream()
                        .filter(incident -> incident.members().containsKey(alert.id()))
                        .toList();
        for (Incident incident : own) {
            former.drop(incident);
            keep(incident.addressedTo(to, incident.audience()));
            context.effects()
                    .readdressed()
                    .add(new Effects.Readdressed(incident.id(), former.to, to, hasMovedSince(incident)));
        }
    }

    private void drop(Incident incident) {
        incidents.remove(incident.id());
        incident.members().keySet().forEach(alert -> latestByAlert.remove(alert, incident));
    }

    String audience() {
        return audience;
    }

    /** Whether the destination has been set to reach other people since the incident opened. */
    boolean hasMovedSince(Incident incident) {
        return !audience.equals(incident.audience());
    }

    /**
     * Whether the alert's reminder is due and would go to the destination's former settings, so that the new ones need
     * a page instead. PagerDuty's notifier sends a reminder to the new key by itself.
     */
    boolean owesNewSettingsAPage(Alert alert) {
        Duration repeat = context.repeatOf(alert);
        DestinationConfig destination = context.config().destinations().get(to.destination());
        return repeat != null
                && destination != null
                && destination.type() != DestinationConfig.Type.PAGERDUTY
                && latestFor(alert)
                        .filter(incident -> hasMovedSince(incident)
                                && !context.now().isBefore(incident.toldAt().plus(repeat)))
                        .isPresent();
    }

    boolean wasJustTold(Alert alert) {
        return justTold.contains(alert.id());
    }

    /**
     * Sends the present state of some of an incident's alerts.
     *
     * @param repeat whether the recipient has been sent each of these failures before
     */
    Incident tell(Incident incident, Event event, List<Alert> alerts, boolean repeat) {
        send(incident, event, alerts.stream().map(Mention::of).toList(), repeat);
        alerts.forEach(alert -> justTold.add(alert.id()));
        return incident.told(context.now());
    }

    public void send(Incident incident, Event event, List<Mention> mentions, boolean repeat) {
        List<Alert> alerts = mentions.stream().map(Mention::alert).toList();
        var words = new MessageText(context, incident, mentions);
        Notification notification = words.notification(event, lineageText.of(words.openAlerts()));
        Effects effects = context.effects();
        effects.notices().add(new Effects.Notice(to, notification, alerts, repeat));
        String text = Text.lowerCase(event) + " to " + to;
        alerts.forEach(alert -> effects.timeline()
                .add(TimelineEntry.of(context.now(), alert, TimelineEntry.Kind.TOLD, text, incident.id())));
    }
}
