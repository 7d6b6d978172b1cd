package dev.belfry.rules.time;

import java.time.Duration;
import java.time.Instant;

/** The instants at which something runs. Equal schedules run together. */
public sealed interface Schedule permits Schedule.Every, Cron {

    /** The first instant strictly after the given one. */
    Instant next(Instant after);

    /** The last instant at or before the given one. */
    Instant latest(Instant notAfter);

    /** Multiples of an interval since the epoch. */
    record Every(Duration interval) implements Schedule {
        @Override
        public Instant next(Instant after) {
            return latest(after).plus(interval);
        }

        @Override
        public Instant latest(Instant notAfter) {
            long step = interval.toMillis();
            return Instant.ofEpochMilli(Math.floorDiv(notAfter.toEpochMilli(), step) * step);
        }
    }
}
