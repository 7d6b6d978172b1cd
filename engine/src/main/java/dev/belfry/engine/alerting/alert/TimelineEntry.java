package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Severity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of an alert's timeline, or of a monitor's when it has no alert.
 *
 * @param key the alert's full key
 * @param incident set when someone was told; for the alert that a renamed one goes on as, the id of the former
 */
public record TimelineEntry(
        Instant at,
        String monitor,
        String source,
        Key key,
        @Nullable String alert,
        Kind kind,
        @Nullable Severity severity,
        String text,
        @Nullable String incident) {

    public enum Kind {
        PENDING,
        /** The breach ended before it outlasted {@code for}. */
        DROPPED,
        FIRED,
        ROSE,
        EASED,
        /** It has become a different failure. */
        CHANGED,
        /** What {@code explain} found, or why it failed. */
        EXPLAINED,
        MUTED,
        /** Muted by lineage. */
        FOLDED,
        UNMUTED,
        TOLD,
        ACKNOWLEDGED,
        /** Someone marked it as real or as a false alarm. */
        MARKED,
        /** Something happened to its incident in PagerDuty, or to its silence. */
        NOTED,
        REMEDY,
        /** It goes on under another name. */
        RENAMED,
        RESOLVED,
        FAILED,
        RECOVERED
    }

    public static TimelineEntry of(Instant at, Alert alert, Kind kind, String text, @Nullable String incident) {
        MonitorId id = alert.monitor();
        return new TimelineEntry(
                at, id.name(), id.source(), alert.fullKey(), alert.id(), kind, alert.severity(), text, incident);
    }

    public static TimelineEntry of(Instant at, MonitorId id, Kind kind, String text) {
        return new TimelineEntry(at, id.name(), id.source(), id.instance(), null, kind, null, text, null);
    }
}
