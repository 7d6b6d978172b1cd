package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.criteria.slo.SloEvidence;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.LruCache;
import dev.belfry.rules.model.Calendar;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The points that wait to be stored. Keys take turns, so the more there are, the longer each waits and the fewer of
 * its points are kept meanwhile. Neither memory nor writing grows with how often monitors run.
 */
final class PendingPoints {
    private static final int MOST_KEYS = 200_000;

    /** With 2,000 keys stored a minute, this leaves each about six points for its wait. */
    private static final int KEYS_PER_FINEST_STEP = 1_000;

    private record Place(MonitorId monitor, Key key) {}

    private final Map<Place, List<Point>> waiting = new LinkedHashMap<>();
    private final LruCache<Point, Point> shared = new LruCache<>();

    synchronized void add(Evaluation.Judged judged) {
        Monitor monitor = judged.monitor();
        if (monitor.what().readsCatalog()) {
            // Its tables have a history of their own, which the coverage page shows.
            return;
        }
        Duration per = monitor.what().per();
        if (per != null) {
            addPeriod(judged, new Periods(per, monitor.timezone()));
        } else if (monitor.what().scoresDays()) {
            addDay(judged);
        } else {
            addValues(judged);
        }
    }

    /** Removes the keys that have waited longest. */
    synchronized List<Trace> take(int most) {
        List<Place> first = waiting.keySet().stream().limit(most).toList();
        return first.stream()
                .map(place -> Trace.of(place.monitor(), place.key(), Objects.requireNonNull(waiting.remove(place))))
                .toList();
    }

    synchronized List<Point> of(MonitorId monitor, Key key) {
        return List.copyOf(waiting.getOrDefault(new Place(monitor, key), List.of()));
    }

    /** Every key has the same limits, so evidence is made once, and only when a step begins. */
    private void addValues(Evaluation.Judged judged) {
        Duration step = Trace.FINEST_STEP.multipliedBy(1 + waiting.size() / KEYS_PER_FINEST_STEP);
        long begun = judged.at().getEpochSecond() / step.toSeconds() * step.toSeconds();
        Evidence.Band band = null;
        for (Verdict verdict : judged.verdicts()) {
            List<Point> points = pointsOf(judged, verdict);
            if (band == null && verdict.value() != null) {
                Point last = last(points);
                band = last != null && last.at() >= begun && last.value() != null
                        ? new Evidence.Band(last.low(), last.high())
                        : verdict.evidence().get().band();
            }
            Trace.append(points, Point.of(judged.at(), verdict, band == null ? Evidence.Band.NONE : band, null), step);
        }
    }

    /** A period is judged again and again, and its evidence is made only when its value has changed. */
    private void addPeriod(Evaluation.Judged judged, Periods periods) {
        Monitor monitor = judged.monitor();
        Instant start = periods.startOf(
                periods.startOf(judged.at().minus(monitor.which().lag())).minusSeconds(1));
        Calendar calendar = monitor.calendar();
        if (calendar != null && periods.length().toDays() <= 1 && !calendar.includes(periods.dayOf(start))) {
            return;
        }
        for (Verdict verdict : judged.verdicts()) {
            List<Point> points = pointsOf(judged, verdict);
            Point last = last(points);
            Point bare = Point.of(start, verdict, Evidence.Band.NONE, null);
            if (last == null
                    || last.at() != bare.at()
                    || last.breach() != bare.breach()
                    || !Objects.equals(last.value(), bare.value())) {
                Evidence evidence = verdict.evidence().get();
                Trace.append(points, Point.of(start, verdict, evidence.band(), evidence.grade()), Trace.FINEST_STEP);
            }
        }
    }

    private void addDay(Evaluation.Judged judged) {
        for (Verdict verdict : judged.verdicts()) {
            if (verdict.evidence() instanceof SloEvidence slo) {
                Point day = Point.of(slo.day(), judged.monitor().timezone(), verdict.severity() != null);
                Trace.append(pointsOf(judged, verdict), day, Trace.FINEST_STEP);
            }
        }
    }

    /** Past the limit, a new key's points go nowhere. */
    private List<Point> pointsOf(Evaluation.Judged judged, Verdict verdict) {
        var place = new Place(judged.monitor().id(), verdict.key());
        return waiting.size() < MOST_KEYS || waiting.containsKey(place)
                ? waiting.computeIfAbsent(place, unused -> new PackedPoints(shared))
                : new ArrayList<>();
    }

    private static @Nullable Point last(List<Point> points) {
        return points.isEmpty() ? null : points.get(points.size() - 1);
    }
}
