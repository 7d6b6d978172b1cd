package dev.belfry.engine.querying.criteria.rhythm;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A key that loads at set times of day, each on its own days. */
record Timetable(List<Entry> entries, Rhythm.Settings settings) implements Rhythm.Model {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT);
    private static final int FEWEST_DAYS = 7;
    private static final int FEWEST_WAITS = 3;
    private static final int DAYS_AHEAD = 366;

    /** @param delay from the opening of the window to the load */
    record Entry(LoadWindow window, LoadingDays days, Waits.Limit delay) {}

    /** Empty if the loads keep to no times. */
    static Optional<Timetable> learn(LoadHistory past) {
        List<LoadWindow> windows = LoadWindow.find(past);
        List<Entry> entries = windows.stream()
                .flatMap(window -> Stream.ofNullable(entry(past, window, windows.size())))
                .toList();
        return entries.isEmpty() ? Optional.empty() : Optional.of(new Timetable(entries, past.settings()));
    }

    private static @Nullable Entry entry(LoadHistory past, LoadWindow window, int windows) {
        List<LoadingDays.Day> days = days(past, window);
        if (days.size() < FEWEST_DAYS) {
            return null;
        }
        LoadingDays loadingDays = LoadingDays.learn(days);
        // A load that is missed counts as one that is very late. One outage is one wait, however many loads it takes.
        Waits waits = new Waits(past, days.size());
        int arrived = Integer.MIN_VALUE;
        int due = 0;
        int lateInARow = 0;
        for (LoadingDays.Day day : days) {
            if (loadingDays.includes(day.date())) {
                due++;
                int opens = window.opens(day.date(), past.settings().zone());
                if (opens > arrived) {
                    arrived = past.loads().next(opens);
                    waits.add(arrived + 1 - opens, arrived);
                    lateInARow = arrived - opens < window.usual() ? 0 : lateInARow + 1;
                }
            }
        }
        if (waits.count() < FEWEST_WAITS || lateInARow >= LoadingDays.GIVEN_UP) {
            return null;
        }
        return new Entry(window, loadingDays, waits.limit((double) days.size() / due * LoadHistory.DAY / windows));
    }

    /** The days of the calendar from the first with a load at the usual time, and whether the window had a load on each. */
    private static List<LoadingDays.Day> days(LoadHistory past, LoadWindow window) {
        List<LoadingDays.Day> days = new ArrayList<>();
        for (LocalDate day = past.dayOf(past.first()).minusDays(1); ; day = day.plusDays(1)) {
            int opens = window.opens(day, past.settings().zone());
            if (opens > past.last()) {
                return days;
            }
            int arrived = past.loads().next(Math.max(opens, past.first()));
            if (past.settings().counts(day) && (arrived < opens + window.usual() || !days.isEmpty())) {
                days.add(new LoadingDays.Day(day, arrived < opens + window.length()));
            }
        }
    }

    @Override
    public Rhythm.@Nullable Due dueAfter(Instant lastLoad) {
        return entries.stream()
                .flatMap(entry -> Stream.ofNullable(dueAfter(lastLoad, entry)))
                .min(Comparator.comparing(Rhythm.Due::deadline))
                .orElse(null);
    }

    private Rhythm.@Nullable Due dueAfter(Instant lastLoad, Entry entry) {
        LocalDate day = LocalDate.ofInstant(lastLoad, settings.zone()).minusDays(1);
        for (int i = 0; i < DAYS_AHEAD; i++, day = day.plusDays(1)) {
            if (entry.days().includes(day) && settings.counts(day)) {
                int opens = entry.window().opens(day, settings.zone());
                if (opens > Loads.slot(lastLoad)) {
                    Instant expected = Loads.start(opens + (int) entry.delay().longest());
                    Instant deadline =
                            Loads.start(opens + (int) Math.ceil(entry.delay().limit()));
                    return new Rhythm.Due(expected, deadline, () -> habit(entry, opens));
                }
            }
        }
        return null;
    }

    /** If the longest usual wait runs into another day, its time of day would mislead, so the median is given. */
    private String habit(Entry entry, int opens) {
        boolean sameDay = entry.delay().longest() < entry.window().length();
        double wait = sameDay ? entry.delay().longest() : entry.delay().median();
        String time = CLOCK.format(LocalDateTime.ofInstant(Loads.start(opens + (int) wait), settings.zone()));
        return "usually loads " + entry.days().describe() + (sameDay ? " by " : " at about ") + time;
    }
}
