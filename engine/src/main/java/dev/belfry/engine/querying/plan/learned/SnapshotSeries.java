package dev.belfry.engine.querying.plan.learned;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.history.History;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.PeriodValue;
import dev.belfry.engine.querying.criteria.series.Periods;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.engine.querying.criteria.series.SeriesStore.Point;
import dev.belfry.engine.querying.plan.policy.ClosedPeriods;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Which;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One measure's snapshots as points of a stored series, and those points as the periods of a history. */
final class SnapshotSeries {
    /** Even a monitor that looks back less keeps so many periods, for when it is edited to look back further. */
    private static final int PERIODS_KEPT = 400;

    /** Has a point in each period that has a snapshot, which tells a key without rows from a run that was missed. */
    private static final Key TAKEN = Key.of("", null);

    // Special values of a stored point. NaN stands for NULL.
    private static final double NO_ROWS = Double.NEGATIVE_INFINITY;
    private static final double NOT_A_NUMBER = Double.POSITIVE_INFINITY;

    private final HistoryNeed.Measures need;
    private final NumberedPeriods timeline;
    private final Map<Key, @Nullable PeriodValue[]> readings = new LinkedHashMap<>();
    private final BitSet missed = new BitSet();

    SnapshotSeries(HistoryNeed.Measures need) {
        this.need = need;
        this.timeline = new NumberedPeriods(
                new Periods(need.criterion().per(), need.monitor().timezone()),
                need.monitor().calendar(),
                need.from(),
                need.until());
        missed.set(0, timeline.size());
    }

    void load(SeriesStore store) {
        store.read(name(), new Span(timeline.start(0), need.until()), this::add);
    }

    boolean hasNewest() {
        return !missed.get(newest());
    }

    /** Makes this the newest period's snapshot, in place of any other. */
    void store(Map<Key, Optional<Number>> taken, SeriesStore store) {
        // The middle of a period is still in it after the monitor's time zone is changed.
        Instant at = timeline.start(newest()).plus(need.criterion().per().dividedBy(2));
        List<Point> points = new ArrayList<>(hasNewest() ? List.of() : List.of(new Point(TAKEN, at, 1)));
        Stream.concat(taken.keySet().stream(), readings.keySet().stream())
                .distinct()
                .map(key -> new Point(key, at, taken.containsKey(key) ? encoded(taken.get(key)) : NO_ROWS))
                .filter(point -> !Objects.equals(decoded(point.value()), held(point.key())))
                .forEach(points::add);
        points.forEach(this::add);
        Duration reach = Duration.between(timeline.start(0), need.until());
        Duration least = need.criterion().per().multipliedBy(PERIODS_KEPT);
        store.put(name(), points, Collections.max(List.of(reach, least)));
    }

    History history(boolean additive) {
        Map<Key, PeriodValue.ByPeriod> values = new LinkedHashMap<>();
        readings.forEach((key, periods) -> values.put(key, period -> periods[period]));
        return new History(timeline, values, missed, additive, timeline.start(newest()));
    }

    int values() {
        return (1 + readings.size()) * timeline.size();
    }

    /** The name depends only on what is measured, so the series survives any other edit of the monitor. */
    private String name() {
        Which which = need.monitor().which();
        String measured = Stream.of(
                        need.monitor().source(),
                        which.from().sql(),
                        Objects.requireNonNullElse(which.where(), ""),
                        which.by().stream()
                                .map(by -> by.name() + "=" + by.sql())
                                .collect(Collectors.joining(",")),
                        need.criterion().measure(),
                        Long.toString(need.criterion().per().toSeconds()))
                .map(part -> part.strip().replaceAll("\\s+", " "))
                .collect(Collectors.joining("\n"));
        return "snapshots " + UUID.nameUUIDFromBytes(measured.getBytes(StandardCharsets.UTF_8));
    }

    private int newest() {
        return timeline.size() - 1;
    }

    private @Nullable PeriodValue held(Key key) {
        @Nullable PeriodValue[] periods = readings.get(key);
        return periods == null ? null : periods[newest()];
    }

    private void add(Point point) {
        int period = timeline.indexOf(point.at());
        if (point.key().equals(TAKEN)) {
            missed.clear(period);
            return;
        }
        readings.computeIfAbsent(point.key(), unused -> emptyPeriods())[period] = decoded(point.value());
    }

    private @Nullable PeriodValue[] emptyPeriods() {
        ClosedPeriods.requireRoom(readings.size() + 1, need.periods());
        return new PeriodValue[timeline.size()];
    }

    private static double encoded(Optional<Number> value) {
        return value.map(Number::doubleValue)
                .map(number -> Double.isFinite(number) ? number : NOT_A_NUMBER)
                .orElse(Double.NaN);
    }

    private static @Nullable PeriodValue decoded(double value) {
        return value == NO_ROWS ? null : new PeriodValue(Double.isNaN(value) ? null : value);
    }
}
