package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A key that loads at a pace rather than at set times: it is overdue after too long a pause. */
record Pauses(Waits.Limit pause, BusyHours hours, Rhythm.Settings settings) implements Rhythm.Model {
    private static final int FEWEST_PAUSES = 4;
    private static final int HOURS_AHEAD = 366 * 24;
    private static final long HOUR_SECONDS = 3_600;

    /** A job that follows another zone's clock starts and stops an hour off when the clocks change. */
    private static final double LEAST_WITH_BREAKS = LoadHistory.HOUR + 4;

    static Optional<Pauses> byTheClock(LoadHistory past) {
        return learn(past, new BusyHours.Counted(past, false));
    }

    /** Empty unless each hour of the week has been seen twice, and the key loads often enough to tell them apart. */
    static Optional<Pauses> inBusyHours(LoadHistory past) {
        if (past.last() - past.first() < 2 * LoadHistory.WEEK) {
            return Optional.empty();
        }
        BusyHours.Counted counted = new BusyHours.Counted(past, true);
        return counted.loadsADay() < 2 ? Optional.empty() : learn(past, counted);
    }

    private static Optional<Pauses> learn(LoadHistory past, BusyHours.Counted counted) {
        Waits waits = new Waits(past, past.days());
        int[] runs = past.runs(Loads.CONTINUOUS_SLOTS);
        for (int i = 0; i < runs.length; i += 2) {
            waits.addShortest(runs[i + 1] - runs[i]);
            if (i > 0) {
                waits.add(counted.between(runs[i - 1], runs[i]), runs[i]);
            }
        }
        if (waits.count() < FEWEST_PAUSES) {
            return Optional.empty();
        }
        BusyHours hours = counted.usual();
        Waits.Limit pause = waits.limit();
        double limit = Math.max(pause.limit(), hours.hasBreaks() ? LEAST_WITH_BREAKS : 0);
        return Optional.of(new Pauses(new Waits.Limit(pause.median(), pause.longest(), limit), hours, past.settings()));
    }

    @Override
    public Rhythm.@Nullable Due dueAfter(Instant lastLoad) {
        Instant expected = after(lastLoad, pause.longest());
        Instant deadline = after(lastLoad, pause.limit());
        return expected == null || deadline == null ? null : new Rhythm.Due(expected, deadline, this::habit);
    }

    /** The instant by which so many slots have passed, where each hour counts for as much as it is busy. */
    private @Nullable Instant after(Instant start, double slots) {
        double left = slots * Loads.SLOT_MINUTES * 60;
        if (settings.calendar() == null && hours.isEven()) {
            return start.plusSeconds(Math.round(left));
        }
        Instant time = start;
        for (int hour = 0; hour < HOURS_AHEAD; hour++) {
            LocalDateTime clock = LocalDateTime.ofInstant(time, settings.zone());
            double weight = settings.counts(clock.toLocalDate()) ? hours.weight(clock) : 0;
            long seconds = HOUR_SECONDS - 60L * clock.getMinute() - clock.getSecond();
            if (weight > 0 && weight * seconds >= left) {
                return time.plusSeconds(Math.round(left / weight));
            }
            left -= weight * seconds;
            time = time.plusSeconds(seconds);
        }
        return null;
    }

    private String habit() {
        String pace = pause.median() <= 1 ? "every few minutes" : "about every " + rounded(pause.median());
        boolean uneven = pause.longest() > 2.5 * pause.median();
        return "usually loads " + pace + hours.describe()
                + (uneven ? ", and seldom pauses for over " + rounded(pause.longest()) : "");
    }

    /** To about a twelfth, since the pace is not known better. */
    private static String rounded(double slots) {
        int step =
                slots >= 6 * LoadHistory.DAY ? LoadHistory.DAY : slots >= 6 * LoadHistory.HOUR ? LoadHistory.HOUR : 1;
        return Durations.format(Duration.ofMinutes(Math.round(slots / step) * step * Loads.SLOT_MINUTES));
    }
}
