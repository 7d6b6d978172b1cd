package dev.belfry.engine.alerting.daemon.transaction;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.delivery.Audiences;
import dev.belfry.engine.alerting.store.outbox.PageFates;
import dev.belfry.rules.model.Recipient;
import java.time.Instant;

/** Tells one step of the alert machine what the outbox has made of its pages. */
record OutboxDeliveries(PageFates fates, Audiences audiences, Instant now) implements Deliveries {

    @Override
    public Fate fateOf(Incident incident, Alert alert) {
        return fates.of(incident, alert).orElse(incident.toldAt().equals(now) ? Fate.QUEUED : Fate.REJECTED);
    }

    @Override
    public Progress progressOf(Incident incident) {
        return fates.progressOf(incident);
    }

    @Override
    public Fate fateOfNewPage() {
        return Fate.QUEUED;
    }

    @Override
    public String audienceOf(Recipient recipient) {
        return audiences.of(recipient);
    }
}
