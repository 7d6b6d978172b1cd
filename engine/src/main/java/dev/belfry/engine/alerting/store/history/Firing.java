package dev.belfry.engine.alerting.store.history;

import dev.belfry.rules.model.Key;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One time that an alert fired, and what people made of it.
 *
 * @param alert the alert's id, which is the same each time
 * @param key the alert's full key
 * @param pagedAt null if nobody was told, as under a silence
 */
public record Firing(
        long id,
        String alert,
        String monitor,
        String source,
        Key key,
        Instant firedAt,
        @Nullable Instant pagedAt,
        @Nullable Instant acknowledgedAt,
        @Nullable Instant resolvedAt,
        @Nullable Mark mark,
        @Nullable String markedBy,
        @Nullable Instant markedAt) {

    public enum Mark {
        REAL,
        FALSE_ALARM;

        /** As it follows "marked as". */
        public String words() {
            return this == REAL ? "real" : "a false alarm";
        }
    }

    public Firing marked(Mark as, String by, Instant at) {
        return new Firing(id, alert, monitor, source, key, firedAt, pagedAt, acknowledgedAt, resolvedAt, as, by, at);
    }

    public boolean wasOpenAt(Instant time) {
        return !firedAt.isAfter(time) && (resolvedAt == null || !resolvedAt.isBefore(time));
    }
}
