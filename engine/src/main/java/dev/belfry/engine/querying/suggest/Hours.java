package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.source.ResultRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The table by the hour, from its first hour with rows to its last, including the empty ones between. */
record Hours(List<Hour> all) {
    static final int A_DAY = 24;
    private static final int MOST = 100 * A_DAY;

    /** @param greatest NaN where a column had no number */
    record Hour(double rows, double failures, Map<NamedColumn, Double> greatest, Map<NamedColumn, Double> nulls) {
        private static final Hour EMPTY = new Hour(0, 0, Map.of(), Map.of());
    }

    static Hours read(RecentRows recent, ColumnRoles roles, @Nullable StatusColumn status) {
        String hour = recent.timeIn(Duration.ofHours(1));
        List<String> select = new ArrayList<>(List.of(
                hour, "COUNT(*)", status == null ? "0" : recent.dialect().countIf(status.failed())));
        roles.numbers().forEach(field -> select.add("MAX(" + field.sql() + ")"));
        roles.filled().forEach(field -> select.add("COUNT(*) - COUNT(" + field.sql() + ")"));
        NavigableMap<Long, Hour> found = new TreeMap<>();
        recent.read(
                "SELECT " + String.join(", ", select) + " " + recent.rows() + " GROUP BY " + hour,
                MOST,
                row -> found.put(
                        (long) RecentRows.number(row, 0),
                        new Hour(
                                RecentRows.number(row, 1),
                                RecentRows.number(row, 2),
                                cells(row, 3, roles.numbers()),
                                cells(row, 3 + roles.numbers().size(), roles.filled()))));
        List<Hour> all = new ArrayList<>();
        if (!found.isEmpty()) {
            for (long at = found.firstKey(); at <= found.lastKey(); at++) {
                all.add(found.getOrDefault(at, Hour.EMPTY));
            }
        }
        return new Hours(all);
    }

    long rows() {
        return (long) sum(all, Hour::rows);
    }

    /**
     * Slides a window over the hours, as a monitor that runs every hour does, and gives each day's greatest measure.
     * Days that have no number are left out.
     */
    List<Double> worstOfEachDay(int window, ToDoubleFunction<List<Hour>> measure) {
        Map<Integer, Double> days = new TreeMap<>();
        for (int start = 0; start + window <= all.size(); start++) {
            double value = measure.applyAsDouble(all.subList(start, start + window));
            if (!Double.isNaN(value)) {
                days.merge(start / A_DAY, value, Math::max);
            }
        }
        return List.copyOf(days.values());
    }

    /** Without the first hour and the last, which may be only partly there. */
    Hours whole() {
        return new Hours(all.size() < 2 ? List.of() : all.subList(1, all.size() - 1));
    }

    static double sum(List<Hour> hours, ToDoubleFunction<Hour> value) {
        return hours.stream().mapToDouble(value).sum();
    }

    private static Map<NamedColumn, Double> cells(ResultRow row, int first, List<NamedColumn> fields) {
        return IntStream.range(0, fields.size())
                .boxed()
                .collect(Collectors.toMap(fields::get, i -> RecentRows.number(row, first + i)));
    }
}
