package dev.belfry.engine.alerting.alert;

import dev.belfry.notifiers.pagerduty.IncidentStatus;
import dev.belfry.notifiers.pagerduty.IncidentStatus.State;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What has been queued for one recipient about some alerts. It stays until its resolve is queued. {@link Deliveries}
 * knows how much of that has arrived.
 *
 * @param shared whether later alerts may join it
 * @param members by alert id
 * @param toldAt when it last had news, which starts the reminder timer
 * @param audience {@link Deliveries#audienceOf} its recipient when it opened
 * @param reply the last that PagerDuty said of it, if a person or a resolve there has changed it
 */
public record Incident(
        String id,
        Recipient to,
        Severity severity,
        boolean shared,
        Map<String, Told> members,
        Instant since,
        Instant toldAt,
        boolean acknowledged,
        @Nullable String audience,
        @Nullable IncidentStatus reply) {

    /** How much the recipient has been sent of one alert: its page's number, its severity and its changes. */
    public record Told(int page, Severity severity, int changes) {
        public static Told of(Alert alert) {
            return new Told(
                    alert.page().number(), alert.severity(), alert.page().changes());
        }
    }

    /** Whether it has this alert's latest page. */
    public boolean carries(Alert alert) {
        Told told = members.get(alert.id());
        return told != null && told.page() >= alert.page().number();
    }

    /** Whether its recipient has also been sent the alert's latest change. */
    public boolean isUpToDateOn(Alert alert) {
        return carries(alert)
                && Objects.requireNonNull(members.get(alert.id())).changes()
                        >= alert.page().changes();
    }

    public Incident with(Map<String, Told> next) {
        return new Incident(id, to, severity, shared, next, since, toldAt, acknowledged, audience, reply);
    }

    public Incident addressedTo(Recipient recipient, @Nullable String itsAudience) {
        return new Incident(id, recipient, severity, shared, members, since, toldAt, acknowledged, itsAudience, reply);
    }

    public int pageOf(String alert) {
        return Objects.requireNonNull(members.get(alert)).page();
    }

    public Incident joinedBy(List<Alert> alerts) {
        Map<String, Told> all = new LinkedHashMap<>(members);
        alerts.forEach(alert -> all.put(alert.id(), Told.of(alert)));
        return with(all);
    }

    public Incident told(Instant now) {
        return new Incident(id, to, severity, shared, members, since, now, acknowledged, audience, reply);
    }

    public Incident pagedAnew(Severity next) {
        return new Incident(id, to, next, shared, members, since, toldAt, false, audience, reply);
    }

    /**
     * False for an acknowledgement that Belfry sent itself, and for a status that is older than the one already heard.
     */
    public boolean isNews(IncidentStatus status) {
        if (resolvedThere() || (status.state() == State.ACKNOWLEDGED && status.person() == null)) {
            return false;
        }
        return reply == null
                ? status.state() != State.TRIGGERED
                : status.state() != reply.state() && !status.at().isBefore(reply.at());
    }

    public boolean resolvedThere() {
        return reply != null && reply.state() == State.RESOLVED;
    }

    /** Stable for the incident at one severity. */
    public String dedupKey() {
        return "belfry-" + id + "-" + severity;
    }

    /** It counts as acknowledged there, so that the acknowledgement is not sent back. */
    public Incident replied(IncidentStatus status, Instant now) {
        return new Incident(
                id, to, severity, shared, members, since, now, status.state() != State.TRIGGERED, audience, status);
    }

    public Incident withAcknowledgement() {
        return new Incident(id, to, severity, shared, members, since, toldAt, true, audience, reply);
    }
}
