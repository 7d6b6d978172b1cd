package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.model.Wording;
import java.util.Collections;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a monitor that the alert machine follows. Belfry's own alerts have one too.
 *
 * @param highest the most severe that its alerts can be
 */
public record Policy(Who who, Lifecycle lifecycle, Wording wording, Severity highest) {

    public static Policy of(Monitor monitor) {
        Severity highest = monitor.severity();
        if (monitor.lifecycle().escalation() != null
                && !monitor.what().severities().isEmpty()) {
            Severity ofLimits = Collections.max(monitor.what().severities());
            highest = monitor.noData() == Monitor.NoData.ALERT && highest.exceeds(ofLimits) ? highest : ofLimits;
        }
        return new Policy(monitor.who(), monitor.lifecycle(), monitor.wording(), highest);
    }

    /** Null while those who hear only of the highest severity have not been paged, since they come first. */
    public Lifecycle.@Nullable Escalation escalationAt(Severity severity) {
        Lifecycle.Escalation escalation = lifecycle.escalation();
        return escalation != null && who.at(severity).containsAll(who.at(highest)) ? escalation : null;
    }

    /** Whether the breach has gone and the alert is only waiting to close, so that nobody new need hear of it. */
    public boolean isRecovering(Alert alert) {
        return alert.last().clearSince() != null && lifecycle.until() == Lifecycle.Until.RECOVERED;
    }

    /** Everyone who may be told of one of its alerts. */
    public Stream<Recipient> everyone() {
        Lifecycle.Escalation escalation = lifecycle.escalation();
        return escalation == null ? who.everyone() : Stream.concat(who.everyone(), escalation.who().stream());
    }

    public boolean concerns(Recipient recipient, Severity severity) {
        Lifecycle.Escalation escalation = escalationAt(severity);
        return who.at(severity).contains(recipient)
                || (escalation != null && escalation.who().contains(recipient));
    }
}
