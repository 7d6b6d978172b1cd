package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.querying.criteria.history.PeriodEvidence;
import dev.belfry.engine.querying.criteria.slo.SloEvidence;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Caches;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

    /**
     * Earlier periods that were read again. They are graded when the key's turn comes, so that this takes no memory
     * and holds up no evaluation.
     *
     * @param evidence held softly, since it refers to the monitor's whole history
     */
    private record Regrading(Instant from, SoftReference<PeriodEvidence> evidence) {
        Regrading and(Regrading later) {
            return new Regrading(Collections.min(List.of(from, later.from)), later.evidence);
        }

        Stream<Point> points() {
            return Stream.ofNullable(evidence.get())
                    .flatMap(newest -> newest.earlier(from).stream())
                    .map(Point::of);
        }
    }

    private record Waiting(
            Place place, List<Point> points, @Nullable Regrading regrading) {
        Trace trace() {
            Stream<Point> regraded = regrading == null ? Stream.empty() : regrading.points();
            return Trace.of(place.monitor(), place.key(), place.definition(), Stream.concat(points.stream(), regraded));
        }
    }

    private final Map<Place, List<Point>> waiting = new LinkedHashMap<>();
    private final Map<Place, Regrading> regradings = new HashMap<>();
    private final Map<Point, Point> shared = Caches.atMost(50_000);

    /** Runs give the very same evidence until a period closes or late rows are found. It is added once for each rule. */
    private final Map<PeriodEvidence, Monitor> added = Caches.whileKeyLives();

    synchronized void add(Evaluation.Judged judged) {
        Criterion what = judged.monitor().what();
        if (what.per() != null || what.scoresDays()) {
            judged.verdicts().forEach(verdict -> addPeriodsOrDays(judged.monitor(), verdict));
        } else if (!what.readsCatalog()) {
            // The tables of a catalog have a history of their own, which the coverage page shows.
            addValues(judged);
        }
    }

    /** Removes the keys that have waited longest. */
    List<Trace> take(int most) {
        return Lists.mapped(remove(place -> true, most), Waiting::trace);
    }

    List<Trace> take(Monitor monitor) {
        return Lists.mapped(remove(place -> place.monitor().equals(monitor.id()), MOST_KEYS), Waiting::trace);
    }

    Trace of(Monitor monitor, Key key) {
        return peek(placeOf(monitor, key)).trace();
    }

    private synchronized List<Waiting> remove(Predicate<Place> wanted, int most) {
        List<Place> first = waiting.keySet().stream().filter(wanted).limit(most).toList();
        return first.stream()
                .map(place ->
                        new Waiting(place, Objects.requireNonNull(waiting.remove(place)), regradings.remove(place)))
                .toList();
    }

    private synchronized Waiting peek(Place place) {
        return new Waiting(place, List.copyOf(waiting.getOrDefault(place, List.of())), regradings.get(place));
    }

    private static Place placeOf(Monitor monitor, Key key) {
        return new Place(monitor.id(), Definitions.of(monitor), key);
    }

    /** Evidence is slow to make. It is made when a step begins, and only once if every key has the same limits. */
    private void addValues(Evaluation.Judged judged) {
        Criterion what = judged.monitor().what();
        boolean sameLimits = what.matchesRows() || !what.fixedLimits().isEmpty();
        Duration step = Trace.FINEST_STEP.multipliedBy(1 + waiting.size() / KEYS_PER_FINEST_STEP);
        long begun = judged.at().getEpochSecond() / step.toSeconds() * step.toSeconds();
        Evidence.Band band = null;
        for (Verdict verdict : judged.verdicts()) {
            List<Point> points = pointsOf(judged.monitor(), verdict.key());
            band = sameLimits ? band : null;
            if (points != null) {
                if (band == null && verdict.value() != null) {
                    band = bandOf(verdict, points, begun);
                }
                Trace.append(points, Point.of(judged.at(), verdict, band == null ? Evidence.Band.NONE : band), step);
            }
        }
    }

    private static Evidence.Band bandOf(Verdict verdict, List<Point> points, long stepBegan) {
        Point last = points.isEmpty() ? null : points.get(points.size() - 1);
        return last != null
                        && last.at() >= stepBegan
                        && last.value() != null
                        && last.breach() == (verdict.severity() != null)
                ? new Evidence.Band(last.low(), last.high())
                : verdict.evidence().get().band();
    }

    @SuppressWarnings("ReferenceEquality") // An edit that is undone gives an equal monitor, whose chart is empty.
    private void addPeriodsOrDays(Monitor monitor, Verdict verdict) {
        if (verdict.basis() instanceof SloEvidence slo) {
            slo.earlier().forEach(day -> append(monitor, verdict.key(), Point.of(day, monitor.timezone())));
            append(monitor, verdict.key(), Point.of(slo.day(), monitor.timezone()));
        } else if (verdict.basis() instanceof PeriodEvidence period
                && added.get(period) != monitor
                && append(monitor, verdict.key(), Point.of(period.graded()))) {
            added.put(period, monitor);
            regradings.merge(
                    placeOf(monitor, verdict.key()),
                    new Regrading(period.readFrom(), new SoftReference<>(period)),
                    Regrading::and);
        }
    }

    /** @return whether there was room for it */
    private boolean append(Monitor monitor, Key key, Point point) {
        List<Point> points = pointsOf(monitor, key);
        if (points != null) {
            Trace.append(points, point, Trace.FINEST_STEP);
        }
        return points != null;
    }

    /** Null for a verdict which says that there is no key, and for a new key past the limit. */
    private @Nullable List<Point> pointsOf(Monitor monitor, Key key) {
        Place place = placeOf(monitor, key);
        boolean isKey = !key.isEmpty() || monitor.which().by().isEmpty();
        return isKey && (waiting.size() < MOST_KEYS || waiting.containsKey(place))
                ? waiting.computeIfAbsent(place, unused -> new PackedPoints(shared))
                : null;
    }
}
