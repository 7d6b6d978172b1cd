package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key of one monitor, from its first breach until it closes.
 *
 * @param id the same whenever this key of this monitor breaches, so that links keep working
 * @param key over the names of {@code by}
 * @param firedAt null while the breach has yet to outlast {@code for}
 */
public record Alert(
        String id,
        MonitorId monitor,
        Key key,
        Instant since,
        @Nullable Instant firedAt,
        Severity severity,
        Sighting last,
        Page page,
        Hold hold) {

    /**
     * The latest breach, and what has been seen since.
     *
     * @param easedSince from when it has been less severe than the alert
     * @param clearSince from when it has been gone
     */
    public record Sighting(
            Instant at,
            @Nullable BigDecimal value,
            Evidence evidence,
            @Nullable Instant easedSince,
            @Nullable Instant clearSince) {}

    /**
     * @param number grows each time that people must be paged anew
     * @param sentAt when someone was first told, which starts the escalation timer
     */
    public record Page(
            int number,
            Instant raisedAt,
            @Nullable Instant sentAt,
            @Nullable String acknowledgedBy) {}

    /**
     * What keeps a firing alert from paging.
     *
     * @param attempts how often its remedy has been started
     * @param confirmAt the breach must be seen again at or after this before anything more is done
     */
    public record Hold(
            @Nullable Mute mute,
            int attempts,
            boolean remedyFailed,
            @Nullable Instant confirmAt) {
        static final Hold NONE = new Hold(null, 0, false, null);
    }

    public static String idOf(MonitorId monitor, Key key) {
        List<@Nullable String> parts = new ArrayList<>(List.of(monitor.name(), monitor.source()));
        Key whole = monitor.instance().with(key);
        parts.addAll(whole.names());
        parts.addAll(whole.values());
        return Digests.of(parts);
    }

    /** The key that people see: the monitor's instance, then the values of {@code by}. */
    public Key fullKey() {
        return monitor.instance().with(key);
    }

    public boolean firing() {
        return firedAt != null;
    }

    public boolean acknowledged() {
        return page.acknowledgedBy() != null;
    }

    boolean wantsAttention() {
        return firing() && !acknowledged() && hold.mute() == null;
    }

    Alert fired(Instant at) {
        return new Alert(id, monitor, key, since, at, severity, last, new Page(1, at, null, null), hold);
    }

    Alert with(Severity next) {
        return new Alert(id, monitor, key, since, firedAt, next, last, page, hold);
    }

    Alert with(Sighting next) {
        return new Alert(id, monitor, key, since, firedAt, severity, next, page, hold);
    }

    Alert with(Page next) {
        return new Alert(id, monitor, key, since, firedAt, severity, last, next, hold);
    }

    Alert with(Hold next) {
        return new Alert(id, monitor, key, since, firedAt, severity, last, page, next);
    }
}
