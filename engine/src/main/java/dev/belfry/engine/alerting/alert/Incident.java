package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What one recipient has been told of some alerts. It stays until that recipient has been sent its resolve.
 *
 * @param shared whether later alerts may join it
 * @param members by alert id
 * @param toldAt when it last had news, which starts the reminder timer
 */
public record Incident(
        String id,
        Recipient to,
        Severity severity,
        boolean shared,
        Map<String, Told> members,
        Instant since,
        Instant toldAt,
        boolean acknowledged) {

    /** How much the recipient knows of one alert. */
    public record Told(int page, Severity severity) {
        static Told of(Alert alert) {
            return new Told(alert.page().number(), alert.severity());
        }
    }

    Incident with(Map<String, Told> next) {
        return new Incident(id, to, severity, shared, next, since, toldAt, acknowledged);
    }

    int pageOf(String alert) {
        return Objects.requireNonNull(members.get(alert)).page();
    }

    Incident joinedBy(List<Alert> alerts) {
        Map<String, Told> all = new LinkedHashMap<>(members);
        alerts.forEach(alert -> all.put(alert.id(), Told.of(alert)));
        return with(all);
    }

    Incident told(Instant now) {
        return new Incident(id, to, severity, shared, members, since, now, acknowledged);
    }

    Incident pagedAnew(Severity next) {
        return new Incident(id, to, next, shared, members, since, toldAt, false);
    }

    Incident withAcknowledgement() {
        return new Incident(id, to, severity, shared, members, since, toldAt, true);
    }
}
