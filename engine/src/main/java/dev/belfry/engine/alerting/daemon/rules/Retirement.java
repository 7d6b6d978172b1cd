package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Decides when a monitor that is no longer in force is gone for good, so that its alerts may be resolved. */
public final class Retirement {
    /** An editor may save a file in pieces, each of them valid, so what has vanished gets this long to come back. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    /** How long the second read that lacks a {@code for_each} row may take. */
    private static final Duration READING_ROWS = Duration.ofSeconds(10);

    private final State state;
    private final InstantSource clock;
    private State.@Nullable Rules seen;
    private Instant seenSince = Instant.MIN;
    private Instant nextLook = Instant.MAX;

    public Retirement(State state, InstantSource clock) {
        this.state = state;
        this.clock = clock;
    }

    /** Whether the files in force have stayed the same for a while, whichever node stored them. */
    public synchronized boolean hasSettled() {
        State.Rules files = state.rules();
        if (!files.equals(seen) || clock.instant().isBefore(seenSince)) {
            seenSince = clock.instant();
        }
        seen = files;
        return !waitsUntil(seenSince.plus(SETTLING));
    }

    /** Runs the work if a wait has ended, and again at the next call if it cannot be stored. */
    public void whenDue(Runnable retire) {
        if (takeDue()) {
            try {
                retire.run();
            } catch (StoreException e) {
                lookAgainBy(Instant.MIN);
                throw e;
            }
        }
    }

    /** Says of a monitor that is not in force whether it may only seem to be gone. */
    public BiPredicate<MonitorId, Run> spared(ActiveRules activeRules) {
        boolean settled = hasSettled();
        Map<MonitorId, Schedule> queried = new HashMap<>();
        activeRules.rules().families().stream()
                .filter(family -> family.rows() instanceof Family.Queried)
                .forEach(family -> queried.put(ActiveRules.idOf(family), family.schedule()));
        return (id, run) -> !settled
                || activeRules.mayOnlySeemGone(id, run)
                || state.rules().stranded().contains(id.name())
                || rowMayComeBack(queried.get(ActiveRules.familyOf(id)), run);
    }

    /** A table that is being reloaded lacks rows for a moment, so one counts as gone when two reads in a row lack it. */
    private boolean rowMayComeBack(@Nullable Schedule reads, Run run) {
        return reads != null && waitsUntil(reads.next(reads.next(run.at())).plus(READING_ROWS));
    }

    private boolean waitsUntil(Instant end) {
        boolean waits = clock.instant().isBefore(end);
        lookAgainBy(waits ? end : Instant.MAX);
        return waits;
    }

    private synchronized void lookAgainBy(Instant time) {
        nextLook = time.isBefore(nextLook) ? time : nextLook;
    }

    private synchronized boolean takeDue() {
        hasSettled();
        boolean due = !clock.instant().isBefore(nextLook);
        nextLook = due ? Instant.MAX : nextLook;
        return due;
    }
}
