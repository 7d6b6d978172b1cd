package dev.belfry.engine.alerting.alert;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why nobody is told of a firing alert just now.
 *
 * @param until when to look again; null when something else will prompt that
 */
public record Mute(Kind kind, String reason, @Nullable Instant until) {
    public enum Kind {
        SILENCE,
        MAINTENANCE,
        CALENDAR,
        DEPENDENCY,
        /** A result that decides the matter is on its way. */
        WAITING,
        REMEDY
    }
}
