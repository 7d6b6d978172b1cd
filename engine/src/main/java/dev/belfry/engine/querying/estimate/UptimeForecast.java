package dev.belfry.engine.querying.estimate;

import dev.belfry.engine.querying.cost.Uptime;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What some schedules cost one warehouse on an average day, found by playing a week of them. */
public final class UptimeForecast {
    private static final int DAYS = 7;
    private static final double LEAST_SAVING = 0.1;
    private static final List<Duration> INTERVALS =
            Stream.of(5, 15, 30, 60, 360).map(Duration::ofMinutes).toList();

    /** @param busy how long each of its runs keeps the warehouse working */
    public record Load(Schedule schedule, Duration busy) {}

    /** What the day would cost if these schedules ran at this interval instead. */
    public record Change(List<Schedule> schedules, Duration every, Duration billedPerDay) {}

    private final Instant start;
    private final Duration autoSuspend;
    private final Map<Load, Uptime> uptimes = new HashMap<>();
    private final Map<Schedule, Double> runs = new HashMap<>();

    public UptimeForecast(Instant start, Duration autoSuspend) {
        this.start = start.truncatedTo(ChronoUnit.DAYS);
        this.autoSuspend = autoSuspend;
    }

    public double runsPerDay(Schedule schedule) {
        return runs.computeIfAbsent(
                schedule, unused -> (double) instants(schedule).count() / DAYS);
    }

    public Duration billedPerDay(List<Load> loads) {
        Duration billed = Uptime.together(loads.stream().map(this::uptime).toList())
                .billed()
                .dividedBy(DAYS);
        return Collections.min(List.of(billed, Duration.ofDays(1)));
    }

    /**
     * Running rarely always saves, so each schedule is tried at the shortest usual interval that saves a tenth. If no
     * single one can, since another keeps the warehouse awake anyway, all the frequent ones are moved together.
     */
    public Optional<Change> bestChange(List<Load> loads) {
        return loads.stream()
                .flatMap(load -> leastChange(loads, List.of(load)).stream())
                .min(Comparator.comparing(Change::billedPerDay))
                .or(() -> leastChange(loads, loads));
    }

    private Optional<Change> leastChange(List<Load> loads, List<Load> movable) {
        double target = billedPerDay(loads).toSeconds() * (1 - LEAST_SAVING);
        return INTERVALS.stream()
                .map(every -> change(loads, movable, every))
                .filter(change -> change.billedPerDay().toSeconds() < target)
                .findFirst();
    }

    private Change change(List<Load> loads, List<Load> movable, Duration every) {
        Schedule slower = new Schedule.Every(every);
        List<Schedule> moved = movable.stream()
                .map(Load::schedule)
                .filter(schedule -> !schedule.equals(slower) && runsPerDay(schedule) >= runsPerDay(slower))
                .toList();
        List<Load> changed = loads.stream()
                .map(load -> moved.contains(load.schedule()) ? new Load(slower, load.busy()) : load)
                .toList();
        return new Change(moved, every, billedPerDay(changed));
    }

    private Uptime uptime(Load load) {
        return uptimes.computeIfAbsent(
                load,
                unused -> Uptime.of(
                        instants(load.schedule()).map(run -> new Uptime.Stretch(run, run.plus(load.busy()))),
                        autoSuspend));
    }

    private Stream<Instant> instants(Schedule schedule) {
        Instant end = start.plus(Duration.ofDays(DAYS));
        return Stream.iterate(schedule.next(start.minusMillis(1)), run -> run.isBefore(end), schedule::next);
    }
}
