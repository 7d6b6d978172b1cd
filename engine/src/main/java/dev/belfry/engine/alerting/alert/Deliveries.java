package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Recipient;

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

    /** For replays, in which a page arrives as soon as it is queued. */
    Deliveries AT_ONCE = new Deliveries() {
        @Override
        public Fate fateOf(Incident incident, Alert alert) {
            return Fate.DELIVERED;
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

    /** The fate of a page that the present step queues. */
    Fate fateOfNewPage();

    /** A digest of the settings that decide whom this recipient reaches now. */
    String audienceOf(Recipient recipient);
}
