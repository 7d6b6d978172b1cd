package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
     * @param at an evaluation that finds just the same leaves this as it is, and the monitor's run has the later time
     * @param easedSince from when it has been less severe than the alert
     * @param clearSince from when it has been gone
     * @param unknownSince from when its key has had no data, or could not be judged
     */
    public record Sighting(
            Instant at,
            @Nullable BigDecimal value,
            Evidence evidence,
            @Nullable Instant easedSince,
            @Nullable Instant clearSince,
            @Nullable Instant unknownSince) {

        /** Whether the latest verdict on the key was a breach. */
        public boolean isCurrent() {
            return clearSince == null && unknownSince == null;
        }
    }

    /**
     * @param number grows each time that people must be paged anew
     * @param raisedAt when this page became due
     * @param sentAt when it was first queued for someone, which starts the escalation timer
     * @param changes how often the breach has become a different failure, which those who were paged must hear of
     * @param escalation kept here so that it goes ahead even if its monitor stops loading
     * @param note what came with the acknowledgement
     */
    public record Page(
            int number,
            Instant raisedAt,
            @Nullable Instant sentAt,
            @Nullable String acknowledgedBy,
            int changes,
            Lifecycle.@Nullable Escalation escalation,
            @Nullable String note) {

        public static Page unsent(int number, Instant raisedAt) {
            return new Page(number, raisedAt, null, null, 0, null, null);
        }

        public Page raised(Instant at) {
            return new Page(number, at, sentAt, acknowledgedBy, changes, escalation, note);
        }

        public Page sent(Instant now, Lifecycle.@Nullable Escalation next) {
            return new Page(number, raisedAt, sentAt == null ? now : sentAt, acknowledgedBy, changes, next, note);
        }

        public Page acknowledged(String by, @Nullable String itsNote) {
            return new Page(number, raisedAt, sentAt, by, changes, escalation, itsNote);
        }

        /** The time until an escalation starts again. */
        public Page unacknowledged() {
            return new Page(number, raisedAt, null, null, changes, escalation, null);
        }

        /** In whole seconds, so that a scheduled run of the same second will do. Null if it never escalates. */
        public @Nullable Instant escalatesAt() {
            return escalation == null || sentAt == null
                    ? null
                    : sentAt.truncatedTo(ChronoUnit.SECONDS).plus(escalation.after());
        }

        public Page changed() {
            return new Page(number, raisedAt, sentAt, acknowledgedBy, changes + 1, escalation, note);
        }

        /** @param restartsEscalation whether those who get it have the whole time to answer again */
        public Page next(Instant at, boolean restartsEscalation) {
            return new Page(number + 1, at, restartsEscalation ? null : sentAt, null, changes, escalation, null);
        }
    }

    /**
     * What keeps a firing alert from paging.
     *
     * @param attempts how often its remedy has been started
     * @param confirmAt the breach must be seen again at or after this before anything more is done
     * @param fold null unless lineage holds it back
     */
    public record Hold(
            @Nullable Mute mute,
            int attempts,
            boolean remedyFailed,
            @Nullable Instant confirmAt,
            @Nullable Fold fold) {
        public static final Hold NONE = new Hold(null, 0, false, null, null);

        public Hold with(@Nullable Mute next, @Nullable Instant nextConfirmAt) {
            return new Hold(next, attempts, remedyFailed, nextConfirmAt, fold);
        }

        public Hold with(@Nullable Fold next) {
            return new Hold(mute, attempts, remedyFailed, confirmAt, next);
        }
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

    /** Whether it is firing and has not recovered. */
    public boolean isTrouble() {
        return firing() && last.clearSince() == null;
    }

    /** The id of the alert upstream whose page stands for this one's. */
    public @Nullable String foldedInto() {
        return isMutedBy(Mute.Kind.FOLDED) && hold.fold() != null ? hold.fold().root() : null;
    }

    public boolean isMutedBy(Mute.Kind kind) {
        return hold.mute() != null && hold.mute().kind() == kind;
    }

    public boolean wantsAttention() {
        return firing() && !acknowledged() && hold.mute() == null;
    }

    public Alert fired(Instant at) {
        return new Alert(id, monitor, key, since, at, severity, last, Page.unsent(1, at), hold);
    }

    /** The same alert under another name. */
    public Alert of(MonitorId nextMonitor, Key nextKey) {
        return new Alert(idOf(nextMonitor, nextKey), nextMonitor, nextKey, since, firedAt, severity, last, page, hold);
    }

    public Alert startedAt(Instant next) {
        return new Alert(id, monitor, key, next, firedAt, severity, last, page, hold);
    }

    public Alert with(Severity next) {
        return new Alert(id, monitor, key, since, firedAt, next, last, page, hold);
    }

    public Alert with(Sighting next) {
        return new Alert(id, monitor, key, since, firedAt, severity, next, page, hold);
    }

    public Alert with(Page next) {
        return new Alert(id, monitor, key, since, firedAt, severity, last, next, hold);
    }

    public Alert with(Hold next) {
        return new Alert(id, monitor, key, since, firedAt, severity, last, page, next);
    }
}
