package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.alerting.replay.Outcome.Point;
import dev.belfry.engine.alerting.replay.Outcome.Series;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps enough of the values of a replay for a chart, in the same memory however long the replay is. */
final class Plot {
    private static final int POINTS = 360;
    private static final int MAX_SERIES = 1_000;

    private final Set<String> monitors;
    private final Instant from;
    private final long stretch;
    private final int keysEach;
    private final Map<MonitorId, Map<Key, List<Point>>> points = new LinkedHashMap<>();
    private final Map<MonitorId, Criterion> criteria = new HashMap<>();
    private final Map<String, Integer> keys = new HashMap<>();

    Plot(Set<String> monitors, Instant from, Instant to) {
        this.monitors = monitors;
        this.from = from;
        this.stretch = Duration.between(from, to).toMillis() / POINTS + 1;
        this.keysEach = MAX_SERIES / Math.max(1, monitors.size());
    }

    void add(Evaluation evaluation) {
        MonitorId id = evaluation.monitor().id();
        if (!(evaluation instanceof Evaluation.Judged judged) || !monitors.contains(id.name())) {
            return;
        }
        Instant at =
                from.plusMillis(Math.max(0, Duration.between(from, judged.at()).toMillis()) / stretch * stretch);
        criteria.putIfAbsent(id, evaluation.monitor().what());
        Map<Key, List<Point>> own = points.computeIfAbsent(id, unused -> new LinkedHashMap<>());
        Function<Key, @Nullable List<Point>> newLine = key -> newLine(id.name());
        boolean bandMoves = evaluation.monitor().what().per() != null;
        for (Verdict verdict : judged.verdicts()) {
            BigDecimal value = verdict.value();
            List<Point> line = value == null ? null : own.computeIfAbsent(verdict.key(), newLine);
            if (value != null && line != null) {
                add(line, at, value, verdict, bandMoves);
            }
        }
    }

    List<Series> series() {
        List<Series> series = new ArrayList<>();
        points.forEach((id, own) -> own.forEach((key, line) -> series.add(new Series(
                id.name(),
                id.source(),
                id.instance().with(key),
                Objects.requireNonNull(criteria.get(id)),
                List.copyOf(line)))));
        return series;
    }

    private @Nullable List<Point> newLine(String monitor) {
        return keys.merge(monitor, 1, (count, one) -> Math.min(count, keysEach) + 1) > keysEach
                ? null
                : new ArrayList<>();
    }

    private static void add(List<Point> line, Instant at, BigDecimal value, Verdict verdict, boolean bandMoves) {
        Point last = line.isEmpty() ? null : line.get(line.size() - 1);
        if (last == null || at.isAfter(last.at())) {
            line.add(new Point(
                    at,
                    value,
                    value,
                    last == null || bandMoves ? verdict.evidence().get().band() : last.band()));
        } else if (value.compareTo(last.least()) < 0 || value.compareTo(last.most()) > 0) {
            line.set(
                    line.size() - 1,
                    new Point(last.at(), value.min(last.least()), value.max(last.most()), last.band()));
        }
    }
}
