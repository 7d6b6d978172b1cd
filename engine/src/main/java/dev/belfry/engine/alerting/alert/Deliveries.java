package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Recipient;
import java.time.Instant;

/** What became of the pages that were queued. Nobody has been told of an alert until its page is delivered. */
public interface Deliveries {
    /** From best to worst. */
    enum Fate {
        DELIVERED,
        /** It has not been tried yet. */
        QUEUED,
        /** Attempts have failed, and go on. */
        FAILING,
        /** The destination refused it, or someone dismissed it. */
        REJECTED
    }

    /**
     * How far an incident's triggers, updates and reminders have got.
     *
     * @param deliveredUpTo when the newest that arrived was made
     * @param rest the worst fate among those after it; {@code DELIVERED} if there are none
     * @param restSince when the first of those was made
     */
    record Progress(Instant deliveredUpTo, Fate rest, Instant restSince) {}

    /** For replays, in which a page arrives as soon as it is queued. */
    Deliveries AT_ONCE = new Deliveries() {
        @Override
        public Fate fateOf(Incident incident, Alert alert) {
            return Fate.DELIVERED;
        }

        @Override
        public Progress progressOf(Incident incident) {
            return new Progress(Instant.MAX, Fate.DELIVERED, Instant.MAX);
        }

        @Override
        public Fate fateOfNewPage() {
            return Fate.DELIVERED;
        }

        @Override
        public String audienceOf(Recipient recipient) {
            return "";
        }
    };

    /** The fate of the notification that brings this alert to the incident's recipient. */
    Fate fateOf(Incident incident, Alert alert);

    Progress progressOf(Incident incident);

    /** The fate of a page that the present step queues. */
    Fate fateOfNewPage();

    /** A digest of the settings that decide whom this recipient reaches now. */
    String audienceOf(Recipient recipient);
}
