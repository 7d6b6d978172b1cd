package dev.belfry.engine.querying.cost;

import dev.belfry.engine.querying.cost.Uptime.Stretch;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays the history on each warehouse: as it was, without a group, and with that group's queries on the hour. */
final class Simulation {
    private static final int MOST_ROWS = 5_000_000;
    private static final long HOUR_SECONDS = 3600;
    private static final int OTHERS = -1;

    /** When one group keeps one warehouse awake, as it ran and as if aligned. */
    private static final class Work {
        private final List<Stretch> busy = new ArrayList<>();
        private final Map<Instant, Duration> longestByHour = new HashMap<>();

        void add(Instant start, Instant end, Duration longest) {
            busy.add(new Stretch(start, end));
            longestByHour.merge(
                    start.truncatedTo(ChronoUnit.HOURS), longest, (one, other) -> Collections.max(List.of(one, other)));
        }

        Played play(Duration autoSuspend) {
            Stream<Stretch> aligned = longestByHour.entrySet().stream()
                    .map(hour -> new Stretch(hour.getKey(), hour.getKey().plus(hour.getValue())));
            return new Played(Uptime.of(busy.stream(), autoSuspend), Uptime.of(aligned, autoSuspend));
        }
    }

    private record Played(Uptime actual, Uptime aligned) {}

    private record Use(String warehouse, int rank) {}

    private final CostQuestion question;
    private final Map<String, Map<Integer, Played>> played = new TreeMap<>();
    private final Map<String, Uptime> uptimes = new TreeMap<>();

    Simulation(CostQuestion question) {
        this.question = question;
    }

    /** @param ranked the keys of the groups to tell apart; all others count as one */
    void read(Source source, QueryHistory history, List<List<@Nullable Object>> ranked) {
        Map<Use, Work> works = new HashMap<>();
        source.query(
                sql(history, ranked),
                MOST_ROWS,
                row -> works.computeIfAbsent(
                                new Use(String.valueOf(row.text(0)), (int) Sql.integer(row.value(1))),
                                use -> new Work())
                        .add(Instant.EPOCH.plus(micros(row, 2)), Instant.EPOCH.plus(micros(row, 3)), micros(row, 4)));
        works.forEach((use, work) -> played.computeIfAbsent(use.warehouse(), name -> new HashMap<>())
                .put(use.rank(), work.play(question.autoSuspend())));
        played.forEach((name, groups) -> uptimes.put(
                name,
                Uptime.together(groups.values().stream().map(Played::actual).toList())));
    }

    List<CostReport.Warehouse> warehouses() {
        return uptimes.entrySet().stream()
                .map(awake -> new CostReport.Warehouse(
                        awake.getKey(),
                        seconds(awake.getValue()),
                        awake.getValue().stretches().size()))
                .sorted(Comparator.comparingLong(CostReport.Warehouse::uptimeSeconds)
                        .reversed())
                .toList();
    }

    CostReport.Saving saving(int rank) {
        return played.keySet().stream()
                .flatMap(warehouse -> saving(warehouse, rank).stream())
                .reduce(new CostReport.Saving(0, 0, 0), CostReport.Saving::plus);
    }

    private Optional<CostReport.Saving> saving(String warehouse, int rank) {
        Map<Integer, Played> groups = new HashMap<>(played.getOrDefault(warehouse, Map.of()));
        return Optional.ofNullable(groups.remove(rank)).map(own -> {
            long actual = seconds(Objects.requireNonNull(uptimes.get(warehouse)));
            Uptime without =
                    Uptime.together(groups.values().stream().map(Played::actual).toList());
            long aligned = seconds(Uptime.together(List.of(without, own.aligned())));
            // Nobody would move queries to where they cost more.
            return new CostReport.Saving(actual, Math.max(0, actual - aligned), actual - seconds(without));
        });
    }

    /** Within the span. */
    private long seconds(Uptime uptime) {
        return uptime.stretches().stream()
                .map(awake -> Duration.between(
                        awake.start().isBefore(question.from()) ? question.from() : awake.start(),
                        awake.end().isAfter(question.to()) ? question.to() : awake.end()))
                .filter(length -> !length.isNegative())
                .reduce(Duration.ZERO, Duration::plus)
                .toSeconds();
    }

    /**
     * A warehouse cannot suspend between two queries that start within its auto-suspend of each other, so one row for
     * each such slot gives an exact result.
     */
    private String sql(QueryHistory history, List<List<@Nullable Object>> ranked) {
        long slot = Math.min(question.autoSuspend().toSeconds(), HOUR_SECONDS);
        while (HOUR_SECONDS % slot != 0) {
            slot--;
        }
        String ranks = IntStream.range(0, ranked.size())
                .mapToObj(rank -> "\n  WHEN " + isKey(history, ranked.get(rank)) + " THEN " + rank)
                .collect(Collectors.joining("", "CASE", "\n  ELSE " + OTHERS + " END"));
        return """
                SELECT warehouse, cost_rank, MIN(began), MAX(ended), MAX(ended - began)
                FROM (SELECT warehouse, began, ended, %s AS slot, %s AS cost_rank
                FROM %s) slots
                GROUP BY warehouse, cost_rank, slot""".formatted(
                        history.dialect().floorDiv("began", TimeUnit.SECONDS.toMicros(slot)), ranks, history.queries());
    }

    private static String isKey(QueryHistory history, List<@Nullable Object> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> Sql.alias(i)
                        + (values.get(i) == null
                                ? " IS NULL"
                                : " = " + history.dialect().literal(values.get(i))))
                .collect(Collectors.joining(" AND "));
    }

    private static Duration micros(ResultRow row, int column) {
        return Duration.of(Sql.integer(row.value(column)), ChronoUnit.MICROS);
    }
}
