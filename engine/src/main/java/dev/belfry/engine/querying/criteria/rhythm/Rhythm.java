package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.engine.querying.criteria.series.Days;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.time.Calendar;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * When one key loads. Three models are fitted to its past: a {@link Timetable}, {@link Pauses} by the clock, and pauses
 * that count only the key's busy hours. A model that fits badly sees long waits and so gives a late deadline, which is
 * why the earliest deadline is used. A rhythm is immutable and small.
 */
public final class Rhythm {
    /** How old a load can be and still be learned from. Only a key that seldom loads needs over {@link #USUAL_REACH}. */
    public static final Duration REACH = Duration.ofDays(190);

    public static final Duration USUAL_REACH = Duration.ofDays(LoadHistory.USUAL_DAYS);

    /** The history that {@link #learn} needs, in words for a message. */
    public static final String NEEDS = "a week of history and 5 loads";

    /**
     * The next load.
     *
     * @param expected when it has usually come
     * @param deadline after this it is overdue
     * @param habit the reason, such as "usually loads on weekdays by 06:40"
     */
    public record Due(Instant expected, Instant deadline, Supplier<String> habit) {}

    /** What a rhythm depends on besides the loads. */
    public record Settings(ZoneId zone, @Nullable Calendar calendar, Sensitivity sensitivity) {
        public static Settings of(Monitor monitor, Sensitivity sensitivity) {
            return new Settings(monitor.timezone(), monitor.calendar(), sensitivity);
        }

        /** A short text that is the same on every node. */
        public String fingerprint() {
            String days =
                    calendar == null ? "" : new TreeSet<>(calendar.days()) + " " + new TreeSet<>(calendar.except());
            return Integer.toHexString((sensitivity + " " + zone + " " + days).hashCode());
        }

        boolean counts(LocalDate day) {
            return Days.counts(calendar, day);
        }
    }

    /** One description of when a key loads. */
    interface Model {
        /** Null if nothing is due within a year. */
        @Nullable
        Due dueAfter(Instant lastLoad);
    }

    /** Those of each past. If there are two pasts, a load is overdue only when both say so. */
    private final List<List<Model>> models;

    private Rhythm(List<List<Model>> models) {
        this.models = models;
    }

    /**
     * Learns from the loads before an instant. Pass the start of a day, so that a rhythm is learned once a day.
     *
     * @return null if the key has too little history
     */
    public static @Nullable Rhythm learn(Loads loads, Instant until, Settings settings) {
        List<List<Model>> models = new ArrayList<>();
        for (LoadHistory past : LoadHistory.of(loads.between(until.minus(REACH), until), settings)) {
            List<Model> fitted = new ArrayList<>();
            Timetable.learn(past).ifPresent(fitted::add);
            Pauses.inBusyHours(past).ifPresent(fitted::add);
            Pauses.byTheClock(past).ifPresent(fitted::add);
            models.add(fitted);
        }
        return models.stream().allMatch(List::isEmpty) ? null : new Rhythm(models);
    }

    /** The earliest time that {@link #learn} would draw on, going by the loads that are known so far. */
    static Instant start(Loads loads, Instant until) {
        Instant earliest = until.minus(REACH);
        Instant wanted = loads.isEmpty() ? earliest : Loads.start(LoadHistory.start(loads));
        return wanted.isAfter(earliest) ? wanted : earliest;
    }

    /** Null if nothing is due within a year, as when the calendar has no more days. */
    public @Nullable Due dueAfter(Instant lastLoad) {
        return models.stream()
                .flatMap(fitted -> fitted.stream()
                        .map(model -> model.dueAfter(lastLoad))
                        .filter(Objects::nonNull)
                        .min(Comparator.comparing(Due::deadline))
                        .stream())
                .max(Comparator.comparing(Due::deadline))
                .orElse(null);
    }
}
