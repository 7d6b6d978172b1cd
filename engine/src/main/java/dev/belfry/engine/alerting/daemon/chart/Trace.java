package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.time.Calendar;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one key over time.
 *
 * @param id that of the key's alert
 * @param key the monitor's instance, then the values of {@code by}
 * @param definition of the rule that gave the points; null if that was not stored
 * @param points oldest first
 */
public record Trace(
        String id,
        String monitor,
        String source,
        Key key,
        @Nullable String definition,
        List<Point> points) {
    /** Up to this age, one point is kept of each step. */
    private record Tier(Duration age, Duration step) {}

    static final Duration FINEST_STEP = Duration.ofSeconds(5);

    private static final List<Tier> TIERS = List.of(
            new Tier(Duration.ofMinutes(10), FINEST_STEP),
            new Tier(Duration.ofHours(2), Duration.ofMinutes(2)),
            new Tier(Duration.ofDays(1), Duration.ofMinutes(30)),
            new Tier(Duration.ofDays(7), Duration.ofHours(1)));

    /** Less than a day, so that the 23-hour day of a clock change does not merge two days' points. */
    private static final Duration COARSEST_STEP = Duration.ofHours(12);

    /** @param points in any order. Of two at one time, the later in the stream stays */
    static Trace of(MonitorId monitor, Key key, @Nullable String definition, Stream<Point> points) {
        return new Trace(
                Alert.idOf(monitor, key),
                monitor.name(),
                monitor.source(),
                monitor.instance().with(key),
                definition,
                inOrder(points));
    }

    private static List<Point> inOrder(Stream<Point> points) {
        Map<Long, Point> byTime = new TreeMap<>();
        points.forEach(point -> byTime.put(point.at(), point));
        return List.copyOf(byTime.values());
    }

    /** What it is listed and searched by. */
    public String label() {
        return key + " " + source;
    }

    /** The time of its latest bad point; 0 if it has none. */
    long troubledAt() {
        return points.stream()
                .filter(point -> point.breach() || point.isMissingOrFlagged())
                .mapToLong(Point::at)
                .max()
                .orElse(0);
    }

    /** Without the days, and the periods of days, that an edit of the monitor's calendar has since left out. */
    Trace onDaysOf(Monitor monitor) {
        Calendar calendar = monitor.calendar();
        Duration per = monitor.what().per();
        boolean daily = per == null ? monitor.what().scoresDays() : per.toDays() <= 1;
        return calendar == null || !daily
                ? this
                : with(points.stream()
                        .filter(point -> calendar.includes(LocalDate.ofInstant(point.time(), monitor.timezone())))
                        .toList());
    }

    public Optional<Point> latest() {
        return points.isEmpty() ? Optional.empty() : Optional.of(points.get(points.size() - 1));
    }

    public List<Point> since(Instant from) {
        return points.stream()
                .filter(point -> point.at() >= from.getEpochSecond())
                .toList();
    }

    /** Whether its points are those of a rule with this definition. */
    boolean isOf(@Nullable String other) {
        return definition == null || other == null || definition.equals(other);
    }

    /** Where both have a point at one time, the newer one's stays. If their definitions differ, only the newer's stay. */
    Trace plus(Trace newer) {
        if (!isOf(newer.definition)) {
            return newer;
        }
        return newer.points.isEmpty()
                ? this
                : newer.with(inOrder(Stream.concat(points.stream(), newer.points.stream())));
    }

    /** @param whole how many of the newest points are all kept */
    Trace thinned(Instant now, Duration retention, int whole) {
        List<Point> recent = since(now.minus(retention));
        int cut = Math.max(0, recent.size() - whole);
        List<Point> kept = new ArrayList<>();
        for (Point point : recent.subList(0, cut)) {
            append(kept, point, stepAt(Duration.between(point.time(), now)));
        }
        kept.addAll(recent.subList(cut, recent.size()));
        return with(kept);
    }

    /** Adds the point, unless the last one is of the same step: then one of them stays. */
    static void append(List<Point> points, Point point, Duration step) {
        int last = points.size() - 1;
        if (last >= 0 && points.get(last).at() / step.toSeconds() == point.at() / step.toSeconds()) {
            points.set(last, points.get(last).or(point));
        } else {
            points.add(point);
        }
    }

    private static Duration stepAt(Duration age) {
        for (Tier tier : TIERS) {
            if (age.compareTo(tier.age()) <= 0) {
                return tier.step();
            }
        }
        return COARSEST_STEP;
    }

    Trace with(List<Point> next) {
        return new Trace(id, monitor, source, key, definition, next);
    }
}
