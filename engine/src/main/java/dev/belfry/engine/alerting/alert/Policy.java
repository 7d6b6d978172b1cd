package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.model.Wording;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a monitor that the alert machine follows. Belfry's own alerts have one too. */
record Policy(Who who, Lifecycle lifecycle, Wording wording) {

    static Policy of(Monitor monitor) {
        return new Policy(monitor.who(), monitor.lifecycle(), monitor.wording());
    }

    /** When the alert reaches more people, if it ever will. */
    @Nullable
    Instant escalatesAt(Alert alert) {
        Lifecycle.Escalation escalation = lifecycle.escalation();
        Instant sentAt = alert.page().sentAt();
        return escalation == null || sentAt == null || alert.acknowledged() ? null : sentAt.plus(escalation.after());
    }

    /** Who should know of the alert by now. */
    List<Recipient> audience(Alert alert, Instant now) {
        Instant escalatesAt = escalatesAt(alert);
        List<Recipient> first = who.at(alert.severity());
        return escalatesAt == null || now.isBefore(escalatesAt)
                ? first
                : Stream.concat(first.stream(), escalation().stream())
                        .distinct()
                        .toList();
    }

    boolean concerns(Recipient recipient, Severity severity) {
        return who.at(severity).contains(recipient) || escalation().contains(recipient);
    }

    private List<Recipient> escalation() {
        Lifecycle.Escalation escalation = lifecycle.escalation();
        return escalation == null ? List.of() : escalation.who();
    }
}
