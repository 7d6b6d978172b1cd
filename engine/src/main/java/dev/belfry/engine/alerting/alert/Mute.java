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
        /** The page of an alert upstream stands for it. */
        FOLDED,
        /** That alert has resolved, and this one may soon follow. */
        CATCHING_UP,
        /** A result that decides the matter is on its way. */
        WAITING,
        REMEDY
    }

    /** Whether it ends by itself at {@code until} at the latest, and a page follows if the breach lasts. */
    public boolean isBrief() {
        return kind == Kind.WAITING || kind == Kind.CATCHING_UP;
    }
}
