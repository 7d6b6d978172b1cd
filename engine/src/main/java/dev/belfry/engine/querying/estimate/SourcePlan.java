package dev.belfry.engine.querying.estimate;

import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import dev.belfry.rules.time.Schedule;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code plan} says of one source.
 *
 * @param warehouse null unless the source is Snowflake
 * @param ifUnchanged null if change tokens would save nothing
 */
public record SourcePlan(
        String source,
        BigDecimal statementsPerDay,
        List<PlannedStatement> statements,
        @Nullable Warehouse warehouse,
        @Nullable Saving ifUnchanged) {

    /** The four reads a day that confirm a token, and one for the day's load. */
    private static final Schedule RESTING =
            new Schedule.Every(Duration.ofDays(1).dividedBy(5));

    /**
     * A day on which the tables of these monitors load once, and so are mostly not read.
     *
     * @param perDay null unless the source is Snowflake
     */
    public record Saving(
            List<String> monitors,
            BigDecimal statementsPerDay,
            @Nullable Cost perDay) {}

    /** @param rests whether it is left out while the tables' change tokens do not move */
    record Sent(Schedule schedule, Statement.Purpose purpose, List<String> monitors, String sql, boolean rests) {
        static Sent of(Schedule schedule, Statement statement, boolean rests) {
            List<String> monitors =
                    statement.monitors().stream().map(Monitor::name).distinct().toList();
            boolean hourly = statement.purpose() == Statement.Purpose.LATE_ROWS_HOURLY
                    && schedule instanceof Schedule.Every every
                    && every.interval().toHours() < 1;
            return new Sent(
                    hourly ? new Schedule.Every(Duration.ofHours(1)) : pace(schedule, statement),
                    statement.purpose(),
                    monitors,
                    statement.sql(),
                    rests);
        }

        /** While nothing alerts, a monitor with {@code per} reads only when a period has closed. */
        private static Schedule pace(Schedule schedule, Statement statement) {
            Duration per = statement.monitors().stream()
                    .map(monitor -> Objects.requireNonNullElse(monitor.what().per(), Duration.ZERO))
                    .min(Comparator.naturalOrder())
                    .orElse(Duration.ZERO);
            return schedule instanceof Schedule.Every every && per.compareTo(every.interval()) > 0
                    ? new Schedule.Every(per)
                    : schedule;
        }
    }

    public record Pricing(UptimeForecast forecast, double creditsPerHour, Duration statementTime) {
        /** An X-Small warehouse that suspends after a minute, and a second for each statement. */
        public static Pricing usual(Instant now) {
            return new Pricing(
                    new UptimeForecast(now, Duration.ofMinutes(1)),
                    WarehouseSize.XSMALL.creditsPerHour(1),
                    Duration.ofSeconds(1));
        }

        Cost cost(Duration billed) {
            double hours = billed.toSeconds() / 3_600.0;
            return new Cost(rounded(hours), rounded(hours * creditsPerHour));
        }
    }

    /** @param perDay null for a look back, which is sent only when it is needed */
    public record PlannedStatement(
            String schedule, @Nullable BigDecimal perDay, List<String> monitors, String sql) {}

    public record Cost(BigDecimal hours, BigDecimal credits) {}

    public record Warehouse(
            Cost perDay, List<Waker> keptAwakeBy, @Nullable Advice advice) {}

    /** @param alone per day, if nothing else ran */
    public record Waker(String schedule, List<String> monitors, Cost alone) {}

    public record Advice(List<String> monitors, String every, Cost perDay) {}

    static SourcePlan of(String source, List<Sent> sent, boolean snowflake, Pricing pricing) {
        List<PlannedStatement> lines = new ArrayList<>();
        double total = 0;
        for (Sent each : sent) {
            boolean regular = each.purpose() != Statement.Purpose.LOOK_BACK;
            double runs = regular ? pricing.forecast().runsPerDay(each.schedule()) : 0;
            lines.add(new PlannedStatement(
                    spelled(each.schedule()) + (each.purpose().looksAgain() ? " for late rows" : ""),
                    regular ? rounded(runs) : null,
                    each.monitors(),
                    each.sql()));
            total += runs;
        }
        return new SourcePlan(
                source,
                rounded(total),
                lines,
                snowflake ? warehouse(sent, pricing) : null,
                saving(sent, snowflake, pricing));
    }

    private static @Nullable Saving saving(List<Sent> sent, boolean snowflake, Pricing pricing) {
        UptimeForecast forecast = pricing.forecast();
        List<Sent> regular = sent.stream()
                .filter(each -> each.purpose() != Statement.Purpose.LOOK_BACK)
                .toList();
        Predicate<Sent> saves =
                each -> each.rests() && forecast.runsPerDay(each.schedule()) > forecast.runsPerDay(RESTING);
        List<String> monitors = regular.stream()
                .filter(saves)
                .flatMap(each -> each.monitors().stream())
                .distinct()
                .sorted()
                .toList();
        if (monitors.isEmpty()) {
            return null;
        }
        List<Sent> fewer = regular.stream()
                .map(each ->
                        saves.test(each) ? new Sent(RESTING, each.purpose(), each.monitors(), each.sql(), true) : each)
                .toList();
        double statements = fewer.stream()
                .mapToDouble(each -> forecast.runsPerDay(each.schedule()))
                .sum();
        return new Saving(
                monitors,
                rounded(statements),
                snowflake ? warehouse(fewer, pricing).perDay() : null);
    }

    private static Warehouse warehouse(List<Sent> sent, Pricing pricing) {
        UptimeForecast forecast = pricing.forecast();
        List<Sent> waking = sent.stream()
                .filter(each ->
                        each.purpose() == Statement.Purpose.READ || each.purpose() == Statement.Purpose.LATE_ROWS)
                .toList();
        List<UptimeForecast.Load> loads = waking.stream()
                .collect(Collectors.groupingBy(Sent::schedule, LinkedHashMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(run -> new UptimeForecast.Load(
                        run.getKey(), pricing.statementTime().multipliedBy(run.getValue())))
                .toList();
        List<Waker> wakers = loads.stream()
                .map(load -> new Waker(
                        spelled(load.schedule()),
                        monitors(waking, List.of(load.schedule())),
                        pricing.cost(forecast.billedPerDay(List.of(load)))))
                .sorted(Comparator.comparing(waker -> waker.alone().credits().negate()))
                .toList();
        Advice advice = forecast.bestChange(loads)
                .map(change -> new Advice(
                        monitors(waking, change.schedules()),
                        Durations.format(change.every()),
                        pricing.cost(change.billedPerDay())))
                .orElse(null);
        return new Warehouse(pricing.cost(forecast.billedPerDay(loads)), wakers, advice);
    }

    private static List<String> monitors(List<Sent> sent, List<Schedule> schedules) {
        return sent.stream()
                .filter(each -> schedules.contains(each.schedule()))
                .flatMap(each -> each.monitors().stream())
                .distinct()
                .sorted()
                .toList();
    }

    public static String spelled(Schedule schedule) {
        return schedule instanceof Schedule.Every every
                ? "every " + Durations.format(every.interval())
                : "cron " + schedule;
    }

    private static BigDecimal rounded(double number) {
        return BigDecimal.valueOf(number).setScale(2, RoundingMode.HALF_UP).stripTrailingZeros();
    }
}
