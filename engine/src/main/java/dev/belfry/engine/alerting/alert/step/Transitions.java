package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Causes;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves the alerts of one monitor through pending, firing and closed, as its verdicts come in. Only a verdict that the
 * key is fine, or no longer watched, ends a breach: having no data or an error does not.
 */
public final class Transitions {
    /** After so long without data, or as long as {@code for} if that is more, a pending breach starts afresh. */
    private static final Duration LONGEST_GAP = Duration.ofDays(1);

    private final MonitorAlertsDraft draft;
    private final MonitorId monitor;
    private final @Nullable Policy policy;
    private final Lifecycle lifecycle;
    private final boolean matchesRows;
    private final @Nullable Instant judgedBefore;
    private final Instant at;

    /** Make it before the evaluation's {@link Run} is recorded. */
    public Transitions(StepContext context, MonitorAlertsDraft draft, MonitorId monitor, Instant at) {
        Monitor inForce = context.monitor(monitor);
        Run run = context.run(monitor);
        this.draft = draft;
        this.monitor = monitor;
        this.policy = context.policy(monitor);
        this.lifecycle = policy == null ? Lifecycle.DEFAULT : policy.lifecycle();
        this.matchesRows = inForce != null && inForce.what().matchesRows();
        this.judgedBefore = run == null ? null : run.judgedAt();
        this.at = at;
    }

    /** @param unlisted why an alert whose key has no verdict is over */
    public void observe(List<Verdict> verdicts, String unlisted) {
        Map<Key, Alert> unseen = new LinkedHashMap<>(draft.alertsOf(monitor));
        for (Verdict verdict : verdicts) {
            Alert alert = unseen.isEmpty() ? null : unseen.remove(verdict.key());
            Severity severity = verdict.severity();
            if (severity != null && verdict.status() != Verdict.Status.ERROR) {
                breach(alert, verdict, severity);
            } else if (alert != null && verdict.status() == Verdict.Status.OK) {
                clear(alert, verdict.evidence().get().message());
            } else if (alert != null) {
                loseSightOf(alert);
            }
        }
        unseen.values().forEach(alert -> clear(alert, unlisted));
    }

    /** Takes in these breaches of keys without an alert, and leaves every other key as it is. */
    public void openOnly(List<Verdict> breaches) {
        breaches.forEach(verdict -> breach(null, verdict, Objects.requireNonNull(verdict.severity())));
    }

    /** The evaluation failed, so {@code for} stops counting. */
    public void observeNothing() {
        List.copyOf(draft.alertsOf(monitor).values()).stream()
                .filter(alert -> !alert.firing())
                .forEach(this::loseSightOf);
    }

    /** @param where such as " in Slack", or empty */
    public void acknowledge(Alert alert, String by, String where, @Nullable String note) {
        Alert seen = alert.with(alert.page().acknowledged(by, note));
        draft.put(seen);
        draft.log(
                at,
                seen,
                TimelineEntry.Kind.ACKNOWLEDGED,
                "acknowledged by " + by + where + (note == null ? "" : ": " + note));
        if (lifecycle.until() == Lifecycle.Until.ACKNOWLEDGED && isGone(seen)) {
            draft.close(seen, at, "it is over, and " + by + " has acknowledged it");
        }
    }

    private void breach(@Nullable Alert before, Verdict verdict, Severity severity) {
        Alert.Sighting sighting = sighting(before, verdict);
        if (before != null && before.firing()) {
            draft.put(stillFiring(before, sighting, severity));
            return;
        }
        Alert alert = before == null || before.since().isAfter(at) || hasLapsed(before)
                ? open(verdict.key(), severity, sighting)
                : withoutGap(before).with(severity).with(sighting);
        String message = sighting.evidence().message();
        if (hasLasted(alert.since(), lifecycle.pendingFor())) {
            alert = alert.fired(at);
            draft.log(at, alert, TimelineEntry.Kind.FIRED, message);
        } else if (before == null) {
            draft.log(at, alert, TimelineEntry.Kind.PENDING, message + "; nobody is told unless it lasts");
        }
        draft.put(alert);
    }

    /** The same finding keeps its first time, so that the alert need not be stored again. The run has the latest. */
    private Alert.Sighting sighting(@Nullable Alert before, Verdict verdict) {
        Evidence evidence = verdict.evidence().get();
        Alert.Sighting last = before == null || judgedBefore == null ? null : before.last();
        boolean same = last != null
                && last.isCurrent()
                && !last.at().isAfter(at)
                && Objects.compare(last.value(), verdict.value(), Comparator.nullsFirst(BigDecimal::compareTo)) == 0
                && last.evidence().equals(evidence);
        return last != null && same
                ? new Alert.Sighting(last.at(), last.value(), last.evidence(), null, null, null)
                : new Alert.Sighting(at, verdict.value(), evidence, null, null, null);
    }

    private Alert open(Key key, Severity severity, Alert.Sighting sighting) {
        Instant since = matchesRows && !lifecycle.pendingFor().isZero()
                ? startOf(sighting.evidence().newest())
                : at;
        return new Alert(
                Alert.idOf(monitor, key),
                monitor,
                key,
                since,
                null,
                severity,
                sighting,
                Alert.Page.unsent(0, at),
                Alert.Hold.NONE);
    }

    /** The time without data does not count towards {@code for}. A row's time stays what it is. */
    private Alert withoutGap(Alert pending) {
        Instant unknownSince = pending.last().unknownSince();
        return unknownSince == null || (matchesRows && pending.last().evidence().newest() != null)
                ? pending
                : pending.startedAt(pending.since().plus(Duration.between(startOf(unknownSince), at)));
    }

    private boolean hasLapsed(Alert pending) {
        Instant unknownSince = pending.last().unknownSince();
        return unknownSince != null
                && hasLasted(unknownSince, LONGEST_GAP)
                && hasLasted(unknownSince, lifecycle.pendingFor());
    }

    private Alert stillFiring(Alert before, Alert.Sighting sighting, Severity severity) {
        Alert alert = before.with(sighting);
        if (severity.exceeds(before.severity())) {
            boolean startsEscalation = policy != null
                    && policy.escalationAt(before.severity()) == null
                    && policy.escalationAt(severity) != null;
            alert = alert.with(severity).with(alert.page().next(at, alert.acknowledged() || startsEscalation));
            draft.log(at, alert, TimelineEntry.Kind.ROSE, sighting.evidence().message());
            return alert;
        }
        if (Causes.anyNew(before.last(), sighting)) {
            alert = alert.with(
                    alert.acknowledged()
                            ? alert.page().next(at, true)
                            : alert.page().changed());
            draft.log(at, alert, TimelineEntry.Kind.CHANGED, sighting.evidence().message());
        } else if (hasNewRows(before.last(), sighting)) {
            draft.markNews(alert);
            // The acknowledgement was for the events that had been seen by then.
            if (alert.acknowledged() && lifecycle.until() == Lifecycle.Until.ACKNOWLEDGED) {
                alert = alert.with(alert.page().next(at, true));
            }
        }
        return before.severity().exceeds(severity) ? ease(alert, before.last().easedSince(), severity) : alert;
    }

    private Alert ease(Alert alert, @Nullable Instant easedBefore, Severity severity) {
        Alert.Sighting last = alert.last();
        Instant easedSince = startOf(easedBefore);
        if (!hasLasted(easedSince, lifecycle.keepFiringFor())) {
            return alert.with(new Alert.Sighting(last.at(), last.value(), last.evidence(), easedSince, null, null));
        }
        Alert eased = alert.with(severity);
        draft.log(at, eased, TimelineEntry.Kind.EASED, last.evidence().message());
        return eased;
    }

    private void clear(Alert before, String reason) {
        Alert alert = outOfBreach(before, startOf(before.last().clearSince()), null);
        boolean mustBeSeen = lifecycle.until() == Lifecycle.Until.ACKNOWLEDGED && !alert.acknowledged();
        if (!alert.firing() || (isGone(alert) && !mustBeSeen)) {
            draft.close(alert, at, reason);
        } else {
            draft.put(alert);
        }
    }

    private void loseSightOf(Alert before) {
        Alert alert = outOfBreach(
                before, before.last().clearSince(), startOf(before.last().unknownSince()));
        if (!alert.firing() && hasLapsed(alert)) {
            draft.close(alert, at, "there has been no data to show that it lasts");
        } else {
            draft.put(alert);
        }
    }

    private Alert outOfBreach(Alert alert, @Nullable Instant clearSince, @Nullable Instant unknownSince) {
        Alert.Sighting last = alert.last();
        Instant seenAt = last.isCurrent() && judgedBefore != null ? judgedBefore : last.at();
        return alert.with(
                new Alert.Sighting(seenAt, last.value(), last.evidence(), last.easedSince(), clearSince, unknownSince));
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

    private boolean hasNewRows(Alert.Sighting before, Alert.Sighting after) {
        return grew(before.evidence().newest(), after.evidence().newest())
                || (matchesRows && (before.clearSince() != null || grew(before.value(), after.value())));
    }

    private static <T extends Comparable<T>> boolean grew(@Nullable T before, @Nullable T after) {
        return before != null && after != null && after.compareTo(before) > 0;
    }
}
