package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Moves the alerts of one monitor through pending, firing and closed, as its verdicts come in. */
final class Breaches {
    private final MonitorAlertsDraft draft;
    private final MonitorId monitor;
    private final Lifecycle lifecycle;
    private final Instant at;

    Breaches(MonitorAlertsDraft draft, MonitorId monitor, Lifecycle lifecycle, Instant at) {
        this.draft = draft;
        this.monitor = monitor;
        this.lifecycle = lifecycle;
        this.at = at;
    }

    /**
     * @param unlisted why an alert whose key has no verdict is over
     * @param countsEvents whether a growing value means new rows, which are news
     */
    void observe(List<Verdict> verdicts, String unlisted, boolean countsEvents) {
        Map<Key, Alert> unseen = new LinkedHashMap<>(draft.alertsOf(monitor));
        for (Verdict verdict : verdicts) {
            Alert alert = unseen.isEmpty() ? null : unseen.remove(verdict.key());
            Severity severity = verdict.severity();
            if (verdict.status() == Verdict.Status.ERROR) {
                continue;
            }
            if (severity != null) {
                breach(alert, verdict, severity, countsEvents);
            } else if (alert != null && verdict.status() == Verdict.Status.OK) {
                clear(alert, verdict.evidence().get().message());
            }
        }
        unseen.values().forEach(alert -> clear(alert, unlisted));
    }

    void acknowledge(Alert alert, String by) {
        Alert.Page page = alert.page();
        Alert seen = alert.with(new Alert.Page(page.number(), page.raisedAt(), page.sentAt(), by));
        draft.put(seen);
        draft.log(at, seen, TimelineEntry.Kind.ACKNOWLEDGED, "acknowledged by " + by);
        if (lifecycle.until() == Lifecycle.Until.ACKNOWLEDGED && isGone(seen)) {
            draft.close(seen, at, "it is over, and " + by + " has acknowledged it");
        }
    }

    void withdrawAcknowledgements() {
        List.copyOf(draft.alertsOf(monitor).values()).stream()
                .filter(Alert::acknowledged)
                .forEach(alert -> draft.put(pageAnew(alert)));
    }

    private void breach(@Nullable Alert before, Verdict verdict, Severity severity, boolean countsEvents) {
        var sighting =
                new Alert.Sighting(at, verdict.value(), verdict.evidence().get(), null, null);
        if (before != null && before.firing()) {
            draft.put(stillFiring(before, sighting, severity, countsEvents));
            return;
        }
        Alert alert = before != null && startOf(before.since()).equals(before.since())
                ? before.with(severity).with(sighting)
                : open(verdict.key(), severity, sighting);
        String message = sighting.evidence().message();
        if (hasLasted(alert.since(), lifecycle.pendingFor())) {
            alert = alert.fired(at);
            draft.log(at, alert, TimelineEntry.Kind.FIRED, message);
        } else if (before == null) {
            draft.log(at, alert, TimelineEntry.Kind.PENDING, message + "; nobody is told unless it lasts");
        }
        draft.put(alert);
    }

    private Alert open(Key key, Severity severity, Alert.Sighting sighting) {
        var page = new Alert.Page(0, at, null, null);
        return new Alert(Alert.idOf(monitor, key), monitor, key, at, null, severity, sighting, page, Alert.Hold.NONE);
    }

    private Alert stillFiring(Alert before, Alert.Sighting sighting, Severity severity, boolean countsEvents) {
        Alert alert = before.with(sighting);
        if (severity.exceeds(before.severity())) {
            alert = pageAnew(alert.with(severity));
            draft.log(at, alert, TimelineEntry.Kind.ROSE, sighting.evidence().message());
            return alert;
        }
        if (isNews(before.last(), sighting, countsEvents)) {
            draft.markNews(alert);
            // The acknowledgement was for the events that had been seen by then.
            if (alert.acknowledged() && lifecycle.until() == Lifecycle.Until.ACKNOWLEDGED) {
                alert = pageAnew(alert);
            }
        }
        return before.severity().exceeds(severity) ? ease(alert, before.last().easedSince(), severity) : alert;
    }

    private Alert ease(Alert alert, @Nullable Instant easedBefore, Severity severity) {
        Alert.Sighting last = alert.last();
        Instant easedSince = startOf(easedBefore);
        if (!hasLasted(easedSince, lifecycle.keepFiringFor())) {
            return alert.with(new Alert.Sighting(at, last.value(), last.evidence(), easedSince, null));
        }
        Alert eased = alert.with(severity);
        draft.log(at, eased, TimelineEntry.Kind.EASED, last.evidence().message());
        return eased;
    }

    private Alert pageAnew(Alert alert) {
        Alert.Page page = alert.page();
        return alert.with(new Alert.Page(page.number() + 1, at, alert.acknowledged() ? null : page.sentAt(), null));
    }

    private void clear(Alert before, String reason) {
        Alert.Sighting last = before.last();
        Instant clearSince = startOf(last.clearSince());
        Alert alert = before.with(
                new Alert.Sighting(last.at(), last.value(), last.evidence(), last.easedSince(), clearSince));
        boolean mustBeSeen = lifecycle.until() == Lifecycle.Until.ACKNOWLEDGED && !alert.acknowledged();
        if (!alert.firing() || (isGone(alert) && !mustBeSeen)) {
            draft.close(alert, at, reason);
        } else {
            draft.put(alert);
        }
    }

    private boolean isGone(Alert alert) {
        Instant clearSince = alert.last().clearSince();
        return clearSince != null && hasLasted(clearSince, lifecycle.keepFiringFor());
    }

    /** A timer that began in the future, by a clock that was wrong, begins again. */
    private Instant startOf(@Nullable Instant timer) {
        return timer == null || timer.isAfter(at) ? at : timer;
    }

    private boolean hasLasted(Instant since, Duration needed) {
        return needed.isZero() || !since.plus(needed).isAfter(at);
    }

    private static boolean isNews(Alert.Sighting before, Alert.Sighting after, boolean countsEvents) {
        return grew(before.evidence().newest(), after.evidence().newest())
                || (countsEvents && (before.clearSince() != null || grew(before.value(), after.value())));
    }

    private static <T extends Comparable<T>> boolean grew(@Nullable T before, @Nullable T after) {
        return before != null && after != null && after.compareTo(before) > 0;
    }
}
