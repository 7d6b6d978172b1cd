package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How often each key gets a row; a successful one, if the table tells. */
record Cadence(List<NamedColumn> keys, Map<List<@Nullable String>, Arrivals> byKey) {
    private static final int MOST_KEYS = 1_000;
    private static final int MINUTES_A_DAY = 1_440;

    /** One key's rows, in minutes since the epoch. */
    static final class Arrivals {
        private static final int FEWEST_ARRIVALS = 3;
        private static final double LOOSE = 2.5;

        private final List<Double> longestGapOfEachDay = new ArrayList<>();
        private double count;
        private double first = Double.POSITIVE_INFINITY;
        private double last = Double.NEGATIVE_INFINITY;

        Usual gap() {
            return Usual.of(longestGapOfEachDay, 5);
        }

        double last() {
            return last;
        }

        /**
         * Whether it has enough history to learn from, and its rows come far more often than a fixed limit of so many
         * minutes would demand.
         */
        boolean isBetterLearned(long limit) {
            return last - first >= Suggester.TO_LEARN.toMinutes() && limit > LOOSE * (last - first) / (count - 1);
        }

        /** False for a key that came only a few times, or only for a short while long ago. */
        boolean isRegular(double tableFirst, double tableLast) {
            return count >= FEWEST_ARRIVALS
                    && (last - first >= (tableLast - tableFirst) / 2 || tableLast - last <= gap().worst());
        }

        private void add(ResultRow day, int column) {
            count += RecentRows.number(day, column);
            first = Math.min(first, RecentRows.number(day, column + 1));
            last = Math.max(last, RecentRows.number(day, column + 2));
            if (day.value(column + 3) != null) {
                longestGapOfEachDay.add(RecentRows.number(day, column + 3));
            }
        }
    }

    /** Keys that were only guessed are dropped, from the last, until most of their values are regular. */
    static Cadence read(RecentRows recent, List<NamedColumn> keys, boolean guessed, @Nullable StatusColumn status) {
        Cadence cadence = read(recent, keys, status);
        if (guessed
                && !keys.isEmpty()
                && (cadence == null
                        || 2 * cadence.regular().size() <= cadence.jobs().size())) {
            return read(recent, keys.subList(0, keys.size() - 1), true, status);
        }
        if (cadence == null) {
            throw new IllegalArgumentException(
                    RecentRows.names(keys) + " gives more than " + Words.count(MOST_KEYS, "key") + "; choose others");
        }
        return cadence;
    }

    /** The jobs all of whose keys are regular. */
    Map<Optional<String>, List<Arrivals>> regular() {
        double first = byKey.values().stream()
                .mapToDouble(arrivals -> arrivals.first)
                .min()
                .orElse(0);
        double last = byKey.values().stream().mapToDouble(Arrivals::last).max().orElse(0);
        Map<Optional<String>, List<Arrivals>> jobs = jobs();
        jobs.values().removeIf(keys -> !keys.stream().allMatch(arrivals -> arrivals.isRegular(first, last)));
        return jobs;
    }

    /** The keys by the value of their first column, which is empty if it is NULL or there is none. */
    Map<Optional<String>, List<Arrivals>> jobs() {
        Map<Optional<String>, List<Arrivals>> jobs = new LinkedHashMap<>();
        byKey.forEach((key, arrivals) -> jobs.computeIfAbsent(
                        Optional.ofNullable(key.isEmpty() ? null : key.get(0)), job -> new ArrayList<>())
                .add(arrivals));
        return jobs;
    }

    /** Null if there are too many keys. */
    private static @Nullable Cadence read(RecentRows recent, List<NamedColumn> keys, @Nullable StatusColumn status) {
        Map<List<@Nullable String>, Arrivals> byKey = new LinkedHashMap<>();
        int days = (int) Duration.between(recent.start(), recent.newest()).toDays() + 2;
        recent.read(
                sql(recent, keys, status),
                MOST_KEYS * days + 1,
                row -> byKey.computeIfAbsent(Sql.texts(row, 0, keys.size()), unused -> new Arrivals())
                        .add(row, keys.size()));
        return byKey.size() > MOST_KEYS ? null : new Cadence(keys, byKey);
    }

    /** Rows become minutes before they are sorted, so the sort is small however many there are. */
    private static String sql(RecentRows recent, List<NamedColumn> keys, @Nullable StatusColumn status) {
        List<String> aliases =
                IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).toList();
        String named = IntStream.range(0, keys.size())
                .mapToObj(i -> keys.get(i).sql() + " AS k" + i + ", ")
                .collect(Collectors.joining());
        String listed = aliases.stream().map(alias -> alias + ", ").collect(Collectors.joining());
        String minutes = "SELECT DISTINCT %s%s AS m %s%s"
                .formatted(
                        named,
                        recent.timeIn(Duration.ofMinutes(1)),
                        recent.rows(),
                        status == null || status.succeeded() == null ? "" : " AND " + status.succeeded());
        String gaps = "SELECT %sm, %s AS d, m - LAG(m) OVER (%sORDER BY m) AS gap FROM (%s) by_minute"
                .formatted(
                        listed,
                        recent.dialect().floorDiv("m", MINUTES_A_DAY),
                        keys.isEmpty() ? "" : "PARTITION BY " + String.join(", ", aliases) + " ",
                        minutes);
        return "SELECT %1$sCOUNT(*), MIN(m), MAX(m), MAX(gap) FROM (%2$s) gaps GROUP BY %1$sd".formatted(listed, gaps);
    }
}
