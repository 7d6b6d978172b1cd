package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.querying.criteria.history.ReviewEvidence;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.criteria.slo.SloEvidence;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Caches;
import dev.belfry.rules.model.Calendar;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The points that wait to be stored. Keys take turns, so the more there are, the longer each waits and the fewer of
 * its points are kept meanwhile. Neither memory nor writing grows with how often monitors run.
 */
final class PendingPoints {
    private static final int MOST_KEYS = 200_000;

    /** With 2,000 keys stored a minute, this leaves each about six points for its wait. */
    private static final int KEYS_PER_FINEST_STEP = 1_000;

    private record Place(MonitorId monitor, String definition, Key key) {}

    private final Definitions definitions;

    private final Map<Place, List<Point>> waiting = new LinkedHashMap<>();
    private final Map<Point, Point> shared = Caches.atMost(50_000);

    /** The keys with a period under review that alerts. Late rows may yet change its grade. */
    private final Set<Place> underReview = new HashSet<>();

    PendingPoints(Definitions definitions) {
        this.definitions = definitions;
    }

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
                .map(place -> Trace.of(
                        place.monitor(),
                        place.key(),
                        place.definition(),
                        Objects.requireNonNull(waiting.remove(place))))
                .toList();
    }

    synchronized Trace of(Monitor monitor, Key key) {
        Place place = placeOf(monitor, key);
        return Trace.of(monitor.id(), key, place.definition(), List.copyOf(waiting.getOrDefault(place, List.of())));
    }

    private Place placeOf(Monitor monitor, Key key) {
        return new Place(monitor.id(), definitions.of(monitor), key);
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
            if (verdict.basis() instanceof ReviewEvidence review && isOrWasUnderReview(judged, verdict)) {
                regrade(points, review);
            }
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

    private boolean isOrWasUnderReview(Evaluation.Judged judged, Verdict verdict) {
        Place place = placeOf(judged.monitor(), verdict.key());
        if (verdict.severity() != null) {
            underReview.add(place);
            return true;
        }
        return underReview.remove(place) || judged.memory().held().contains(verdict.key());
    }

    private static void regrade(List<Point> points, ReviewEvidence review) {
        Map<Long, Point> byStart = new TreeMap<>();
        points.forEach(point -> byStart.put(point.at(), point));
        review.earlier()
                .get()
                .forEach(period -> byStart.put(
                        period.start().getEpochSecond(),
                        Point.of(period.start(), period.value(), period.band(), period.alerts(), period.grade())));
        int place = 0;
        for (Point point : byStart.values()) {
            if (place < points.size()) {
                points.set(place, point);
            } else {
                points.add(point);
            }
            place++;
        }
    }

    private void addDay(Evaluation.Judged judged) {
        for (Verdict verdict : judged.verdicts()) {
            if (verdict.basis() instanceof SloEvidence slo) {
                Point day = Point.of(slo.day(), judged.monitor().timezone());
                Trace.append(pointsOf(judged, verdict), day, Trace.FINEST_STEP);
            }
        }
    }

    /** Points go nowhere if they say that there is no key, or are those of a new key past the limit. */
    private List<Point> pointsOf(Evaluation.Judged judged, Verdict verdict) {
        Place place = placeOf(judged.monitor(), verdict.key());
        boolean isKey =
                !verdict.key().isEmpty() || judged.monitor().which().by().isEmpty();
        return isKey && (waiting.size() < MOST_KEYS || waiting.containsKey(place))
                ? waiting.computeIfAbsent(place, unused -> new PackedPoints(shared))
                : new ArrayList<>();
    }

    private static @Nullable Point last(List<Point> points) {
        return points.isEmpty() ? null : points.get(points.size() - 1);
    }
}
