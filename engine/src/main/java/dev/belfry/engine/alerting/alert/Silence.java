package dev.belfry.engine.alerting.alert;

import java.time.Instant;

/** An order to tell nobody, for a while, of the alerts that match. */
public record Silence(String id, Selector selector, String author, String reason, Instant from, Instant until) {
    public boolean isActive(Instant now) {
        return !now.isBefore(from) && now.isBefore(until);
    }
}
