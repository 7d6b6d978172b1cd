package dev.belfry.engine.querying.criteria.rhythm;

import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.time.Calendar;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When one key loads. Its past is read in three ways: as a {@link Timetable}, as {@link Pauses} by the clock, and as
 * pauses that count only the key's busy hours. Each way allows for all that it fails to explain, so one that does not
 * fit the key is merely lenient, and the earliest deadline stands. A rhythm is immutable and small.
 */
public final class Rhythm {
    /** How old a load can be and still be learned from. Only a key that seldom loads needs over {@link #USUAL_REACH}. */
    public static final Duration REACH = Duration.ofDays(190);

    public static final Duration USUAL_REACH = Duration.ofDays(Past.USUAL_DAYS);

    /** What {@link #learn} needs, to follow "judging it takes". */
    public static final String NEEDS = "a week of history and 5 loads";

    /**
     * The next load.
     *
     * @param expected when it has usually come
     * @param deadline after this it is overdue
     * @param habit the reason, such as "usually loads on weekdays by 06:40"
     */
    public record Due(Instant expected, Instant deadline, Supplier<String> habit) {}

    /** One way to read a key's past. */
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
    public static @Nullable Rhythm learn(
            Loads loads, Instant until, ZoneId zone, @Nullable Calendar calendar, Sensitivity sensitivity) {
        List<List<Model>> models =
                Past.of(loads.between(until.minus(REACH), until), zone, calendar, sensitivity).stream()
                        .map(past -> Stream.<@Nullable Model>of(
                                        Timetable.learn(past), Pauses.inBusyHours(past), Pauses.byTheClock(past))
                                .filter(Objects::nonNull)
                                .map(Model.class::cast)
                                .toList())
                        .filter(fitted -> !fitted.isEmpty())
                        .toList();
        return models.isEmpty() ? null : new Rhythm(models);
    }

    /** From when on {@link #learn} draws on a key's loads, judging by those that are known. */
    static Instant start(Loads loads, Instant until) {
        Instant earliest = until.minus(REACH);
        Instant wanted = loads.isEmpty() ? earliest : Loads.start(Past.start(loads));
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
