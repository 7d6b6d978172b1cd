package dev.belfry.engine.alerting.daemon.sharing;

import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * How long each monitor's statements took when it last sent any, and from that, which monitors may be evaluated
 * together. Monitors are kept apart only while that spares another team a wait.
 */
final class MonitorTimes {
    /** A statement may always take this much longer than usual before it counts as newly slow. */
    static final Duration SLACK = Duration.ofMillis(500);

    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(2);

    private static final Duration MOST_PATIENCE = Duration.ofSeconds(15);
    private static final int PATIENCES_AN_INTERVAL = 20;
    private static final int MOST_MONITORS = 200_000;

    /** Stands for the operator wherever a team's name is wanted. */
    static final String OPERATOR = "";

    enum Pace {
        QUICK,
        /** One team's part of a merged statement that was slow, run alone to see whose fault that was. */
        ON_TRIAL,
        SLOW
    }

    record Group(Pace pace, List<Monitor> monitors) {}

    /**
     * @param took its statements, each counted whole
     * @param share its part of them
     */
    record Time(Duration took, Duration share) {
        static final Time NONE = new Time(Duration.ZERO, Duration.ZERO);

        Time plus(Time other) {
            return new Time(took.plus(other.took), share.plus(other.share));
        }
    }

    /** Monitors that could share a statement, and are about as slow as each other. */
    private record Alike(Which.From from, int slowness) {}

    private final Map<MonitorId, Time> times = new HashMap<>();
    private final Set<MonitorId> suspects = new HashSet<>();

    /** The longest that each monitor's statements have lately taken, merged or not. */
    private final Map<MonitorId, Duration> usual = new HashMap<>();

    static String teamOf(Monitor monitor) {
        return Objects.requireNonNullElse(monitor.origin().team(), OPERATOR);
    }

    static Set<String> teamsOf(Collection<Monitor> monitors) {
        return monitors.stream().map(MonitorTimes::teamOf).collect(Collectors.toSet());
    }

    /** The longest that the pages of these monitors may wait for other teams' statements. */
    static Duration patienceOf(List<Monitor> monitors) {
        Duration least = MOST_PATIENCE;
        for (Monitor monitor : monitors) {
            if (monitor.schedule() instanceof Schedule.Every every) {
                least = shorter(least, Duration.ofMillis(every.interval().toMillis() / PATIENCES_AN_INTERVAL));
            }
        }
        return Collections.max(List.of(LEAST_PATIENCE, least));
    }

    /** How long to wait for one statement: twice its usual time, and the whole patience only if that is not known. */
    synchronized Duration waitFor(List<Monitor> served, Duration patience) {
        return served.stream()
                .map(monitor -> usual.get(monitor.id()))
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .map(longest -> shorter(patience, longest.multipliedBy(2).plus(SLACK)))
                .orElse(patience);
    }

    /** An earlier, longer time fades by a tenth with each statement. */
    synchronized void finished(List<Monitor> served, Duration took) {
        served.forEach(monitor -> usual.merge(monitor.id(), took, (before, now) -> {
            Duration faded = Duration.ofNanos(before.toNanos() / 10 * 9);
            return faded.compareTo(now) > 0 ? faded : now;
        }));
    }

    /**
     * The quick group, if there is one, comes last.
     *
     * @param waited whether a monitor's last run timed out or met a lock
     */
    synchronized List<Group> groups(List<Monitor> due, Duration patience, Predicate<Monitor> waited) {
        List<Group> groups = new ArrayList<>();
        Map<Pace, List<Monitor>> byPace = Lists.grouped(
                due,
                monitor -> waited.test(monitor)
                        ? Pace.SLOW
                        : suspects.contains(monitor.id()) ? Pace.ON_TRIAL : Pace.QUICK);
        for (Pace pace : List.of(Pace.SLOW, Pace.ON_TRIAL)) {
            Lists.grouped(byPace.getOrDefault(pace, List.of()), MonitorTimes::teamOf)
                    .values()
                    .forEach(own -> groups.add(new Group(pace, own)));
        }
        List<Monitor> unshared = new ArrayList<>();
        Lists.grouped(
                        byPace.getOrDefault(Pace.QUICK, List.of()),
                        monitor -> new Alike(monitor.which().from(), slowness(monitor, patience)))
                .forEach((alike, monitors) -> {
                    if (teamsOf(monitors).size() == 1) {
                        unshared.addAll(monitors);
                    } else if (alike.slowness() > 0) {
                        groups.add(new Group(Pace.SLOW, monitors));
                    }
                });
        // Many statements of one team hold up the others as much as one long statement does.
        for (List<Monitor> own : Lists.grouped(unshared, MonitorTimes::teamOf).values()) {
            Duration load = own.stream().map(monitor -> timeOf(monitor).share()).reduce(Duration.ZERO, Duration::plus);
            if (load.compareTo(patience) >= 0 || own.stream().anyMatch(monitor -> slowness(monitor, patience) > 0)) {
                groups.add(new Group(Pace.SLOW, own));
            }
        }
        Set<MonitorId> apart = groups.stream()
                .flatMap(group -> group.monitors().stream())
                .map(Monitor::id)
                .collect(Collectors.toSet());
        List<Monitor> quick = apart.isEmpty()
                ? due
                : due.stream().filter(monitor -> !apart.contains(monitor.id())).toList();
        if (!quick.isEmpty()) {
            groups.add(new Group(Pace.QUICK, quick));
        }
        return groups;
    }

    /** A statement of several teams is too slow only if it takes much longer than their parts did one after another. */
    synchronized Duration allowanceOf(List<Monitor> merged, Duration patience) {
        Map<String, Duration> longest = merged.stream()
                .collect(Collectors.toMap(
                        MonitorTimes::teamOf,
                        monitor -> timeOf(monitor).took(),
                        BinaryOperator.maxBy(Duration::compareTo)));
        return longest.values().stream()
                .reduce(Duration.ZERO, Duration::plus)
                .multipliedBy(2)
                .plus(patience);
    }

    synchronized void suspect(List<Monitor> monitors) {
        monitors.forEach(monitor -> suspects.add(monitor.id()));
    }

    /**
     * Takes in what one evaluation measured.
     *
     * @param merged those that shared a statement with another team, whose time may be that team's doing
     */
    synchronized void learn(Map<MonitorId, Time> measured, Set<MonitorId> merged) {
        if (usual.size() > MOST_MONITORS) {
            usual.clear();
            times.clear();
            suspects.clear();
        }
        measured.forEach((id, time) -> {
            if (merged.contains(id)) {
                times.computeIfPresent(id, (same, known) -> time.took().compareTo(known.took()) < 0 ? time : known);
            } else {
                times.put(id, time);
                suspects.remove(id);
            }
        });
    }

    private static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }

    private Time timeOf(Monitor monitor) {
        return times.getOrDefault(monitor.id(), Time.NONE);
    }

    /** 0 within the patience, and one more for each factor of four beyond it. */
    private int slowness(Monitor monitor, Duration patience) {
        long patiences = timeOf(monitor).took().toMillis() / patience.toMillis();
        return (Long.SIZE - Long.numberOfLeadingZeros(patiences) + 1) / 2;
    }
}
