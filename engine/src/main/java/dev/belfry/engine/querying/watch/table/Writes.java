package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.rhythm.Rhythm;
import dev.belfry.engine.querying.source.catalog.ChangeToken;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a table last changed, and when its next change is due.
 *
 * @param since the last change, or else a time after which there has been none
 * @param changed whether {@code since} is the time of a change
 * @param habit why a change is due, as in "usually loads on weekdays by 06:40"; null while the table is learning
 * @param due null if none is, or if that is still to be worked out
 * @param dueBy the settings by which {@code due} was worked out; null if it has not been since the last change
 */
public record Writes(
        ChangeToken token,
        Instant since,
        boolean changed,
        @Nullable String habit,
        @Nullable Due due,
        @Nullable String dueBy) {

    /** @param deadline after this the table is stale */
    public record Due(Instant expected, Instant deadline) {}

    static Writes first(ChangeToken token, Instant at) {
        return new Writes(token, at, false, null, null, null);
    }

    Writes after(ChangeToken next, Instant at) {
        if (next.equals(token)) {
            return this;
        }
        if (next.showsWriteSince(token)) {
            return new Writes(next, at, true, habit, null, null);
        }
        // A reset may have erased a write since the last look, so the wait begins again.
        boolean wasReset = next.writes() == 0 && token.writes() != 0;
        return wasReset && !staleAt(at)
                ? new Writes(next, at, false, habit, null, null)
                : new Writes(next, since, changed, habit, due, dueBy);
    }

    /** A change that was seen is later than any that the table's past shows. */
    Writes withPast(@Nullable Instant lastLoad) {
        return changed || lastLoad == null
                ? new Writes(token, since, changed, habit, null, null)
                : new Writes(token, lastLoad, true, habit, null, null);
    }

    Writes learned(@Nullable Rhythm rhythm, String settings) {
        Rhythm.Due next = rhythm == null ? null : rhythm.dueAfter(since);
        return next == null
                ? new Writes(token, since, changed, null, null, settings)
                : new Writes(
                        token, since, changed, next.habit().get(), new Due(next.expected(), next.deadline()), settings);
    }

    public boolean staleAt(Instant at) {
        return due != null && at.isAfter(due.deadline());
    }

    Verdict verdict(Key key, Cycle cycle) {
        long age = Math.max(0, Duration.between(since, cycle.at()).toSeconds());
        if (habit == null) {
            return cycle.unknown(key, "still learning: judging it takes " + Rhythm.NEEDS);
        }
        if (due == null || !staleAt(cycle.at())) {
            return cycle.ok(
                    key, age, () -> (changed ? "changed at " : "no change is overdue since ") + cycle.time(since));
        }
        Due missed = due;
        long allowed = Duration.between(since, missed.deadline()).toSeconds();
        return cycle.breach(
                key,
                age,
                () -> Evidence.of(
                        "no change since %s; one was due at %s, as it %s"
                                .formatted(cycle.time(since), cycle.time(missed.expected()), habit),
                        Durations.format(Duration.ofSeconds(age)),
                        Durations.format(Duration.ofSeconds(allowed)),
                        new Evidence.Band(null, (double) allowed)));
    }
}
