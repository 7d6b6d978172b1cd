package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.slo.SloDay;
import dev.belfry.engine.querying.criteria.slo.SloReport;
import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SloTest {
    private static final String RUNS = """
            create table runs(job text, ts timestamptz);
            insert into runs values ('a', '2024-03-01 01:10+00'), ('a', '2024-03-01 01:15+00'), ('a', '2024-03-01 01:25+00'),
              ('a', '2024-03-01 02:10+00'), ('dead', '2024-02-27 00:00+00'), ('ancient', '2020-01-01 00:00+00');
            """;
    private static final String RULE =
            "which: {table: runs, time: ts, %s}, what: {slo: {freshness: 15m, objective: 95%%}}";
    private static final List<String> ZONES =
            List.of("America/New_York", "Europe/Paris", "Australia/Lord_Howe", "America/Havana", "America/Santiago");

    @ParameterizedTest
    @EnumSource
    void theBudgetIsSpentOnceExceededAndIsNewEachDay(Kind kind) {
        try (var runs = new Chronicle(kind, RUNS, RULE.formatted("where: job = 'a'"))) {
            assertThat(runs.at("2024-03-01 01:00")).containsExactly("NO_DATA");
            assertThat(runs.at("2024-03-01 02:10")).singleElement().asString().startsWith("OK 0.50819");
            assertThat(runs.at("2024-03-01 03:06")).singleElement().asString().startsWith("OK");
            assertThat(runs.evidence("2024-03-01 03:07").message())
                    .isEqualTo("budget spent on 2024-03-01: data was 15m or more old for 73 minutes, of a budget of 72;"
                            + " 38.14% fresh so far (objective 95%), 1 late run");
            assertThat(runs.at("2024-03-02 01:11"))
                    .as("the end of the day before, and then today")
                    .containsExactly("BREACH 0.03284671532846715", "OK 0");
            assertThat(runs.at("2024-03-02 01:12")).containsExactly("BREACH 0");
        }
    }

    @Test
    void silentKeysAreFoundAndExpectedOnesHoweverOld() {
        try (var runs = new Chronicle(Kind.DUCKDB, RUNS, RULE.formatted("by: job"))) {
            assertThat(runs.at("2024-03-01 01:20")).containsExactly("job=a OK 1", "job=dead BREACH 0");
            runs.scans.clear();
            runs.at("2024-03-01 01:35");
            assertThat(runs.scans).hasSize(1);
            runs.rule(RULE.formatted("by: job, expect: [ancient, never]"));
            assertThat(runs.at("2024-03-01 01:20")).containsExactly("job=ancient BREACH 0", "job=never NO_DATA");
        }
    }

    @Test
    void aBacktestAgreesWithTheDaemonAndDoesNotReadAtEachInstant() {
        List<String> times = IntStream.range(0, 36)
                .mapToObj(i -> "2024-03-01 0%d:%d5".formatted(i / 6, i % 6))
                .toList();
        try (var runs = new Chronicle(Kind.DUCKDB, RUNS, RULE.formatted("by: job"))) {
            List<List<String>> daemon = times.stream().map(runs::at).toList();
            runs.replaying("2024-03-02 00:00");
            assertThat(times.stream().map(runs::at)).isEqualTo(daemon);
            assertThat(runs.scans).hasSizeLessThanOrEqualTo(3);
        }
    }

    @Property(tries = 30, seed = "6", shrinking = ShrinkingMode.OFF)
    void gapsGiveWhatSamplingEveryMinuteGives(@ForAll Kind kind, @ForAll long seed) {
        Random random = new Random(seed);
        ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
        Instant change = zone.getRules()
                .nextTransition(Instant.parse(random.nextBoolean() ? "2024-01-01T00:00:00Z" : "2024-07-01T00:00:00Z"))
                .getInstant();
        Duration freshness =
                Duration.ofSeconds(List.of(45, 90, 900, 7200, 93_600).get(random.nextInt(5)));
        Map<String, NavigableSet<Instant>> jobs = new TreeMap<>();
        for (String job : List.of("a", "b", "c")) {
            jobs.put(job, completions(random, change.plus(Duration.ofHours(random.nextInt(96) - 72)), freshness));
        }
        Instant at = change.plusSeconds(random.nextInt(2 * 86_400));
        LocalDate first = LocalDate.ofInstant(change, zone).minusDays(random.nextInt(3));
        LocalDate last = first.plusDays(3);
        String time = random.nextBoolean() ? "ts" : "ts at time zone 'Asia/Kathmandu', zone: Asia/Kathmandu";
        String rule =
                "which: {table: runs, by: job, time: %s}, timezone: %s, what: {slo: {freshness: %ds, objective: 80%%}}"
                        .formatted(time, zone, freshness.toSeconds());

        List<SloDay> sampled = new ArrayList<>();
        jobs.forEach((job, rows) -> first.datesUntil(last.plusDays(1))
                .map(day -> sample(job, rows, day, zone, freshness, at))
                .filter(day -> day.minutes() > 0)
                .forEach(sampled::add));
        try (var runs = new Chronicle(kind, table(jobs), rule)) {
            assertThat(runs.report(first, last, at).days())
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("objective", "stale")
                    .isEqualTo(sampled);
            assertThat(runs.report(first, last, at).days())
                    .filteredOn(day -> !day.met())
                    .allSatisfy(day -> assertThat(day.stale().stream()
                                    .mapToLong(span -> Math.floorDiv(Span.micros(span.end()) - 1, 60_000_000)
                                            - Math.floorDiv(Span.micros(span.start()) - 1, 60_000_000))
                                    .sum())
                            .isEqualTo(day.minutes() - day.goodMinutes()));
        }
    }

    @Test
    void aColumnWithoutAZoneIsReadOnItsOwnClockAcrossMonths() {
        String steady = """
                create table runs as select t at time zone 'Europe/Paris' as ts
                from generate_series(timestamptz '2024-02-01 00:00+00', timestamptz '2024-11-02 00:00+00', interval '15 minutes') every(t)
                """;
        try (var runs = new Chronicle(Kind.DUCKDB, steady, RULE.formatted("zone: Europe/Paris"))) {
            SloReport report = runs.report(
                    LocalDate.of(2024, 3, 1), LocalDate.of(2024, 10, 31), Chronicle.time("2025-01-01 00:00"));
            assertThat(report.days()).hasSize(245).allMatch(day -> day.goodMinutes() == 1440 && day.lateRuns() == 0);
        }
    }

    /** Gaps of nothing, of exactly the limit, of a microsecond either side of it, and of anything up to thrice it. */
    private static NavigableSet<Instant> completions(Random random, Instant start, Duration freshness) {
        NavigableSet<Instant> rows = new TreeSet<>();
        Instant row = start;
        for (int i = random.nextInt(200); i >= 0; i--) {
            rows.add(row);
            row = random.nextBoolean()
                    ? row.plus(freshness).plus(random.nextInt(3) - 1, ChronoUnit.MICROS)
                    : row.plusSeconds(random.nextLong(freshness.toSeconds() * (1 + random.nextInt(3))));
        }
        return rows;
    }

    private static String table(Map<String, NavigableSet<Instant>> jobs) {
        return jobs.entrySet().stream()
                .flatMap(job -> job.getValue().stream().map(row -> "('" + job.getKey() + "', '" + row + "')"))
                .collect(Collectors.joining(
                        ", ", "create table runs(job text, ts timestamptz); insert into runs values ", ""));
    }

    private static SloDay sample(
            String job, NavigableSet<Instant> rows, LocalDate day, ZoneId zone, Duration freshness, Instant at) {
        Instant start = day.atStartOfDay(zone).toInstant();
        Instant end = day.plusDays(1).atStartOfDay(zone).toInstant();
        int minutes = 0;
        int good = 0;
        for (Instant minute = start; minute.isBefore(end) && !minute.isAfter(at); minute = minute.plusSeconds(60)) {
            Instant newest = rows.floor(minute);
            minutes += newest == null ? 0 : 1;
            good += newest != null && newest.plus(freshness).isAfter(minute) ? 1 : 0;
        }
        int late = 0;
        for (Instant row : rows.subSet(start, end)) {
            Instant previous = rows.lower(row);
            late += !row.isAfter(at) && previous != null && row.isAfter(previous.plus(freshness)) ? 1 : 0;
        }
        return new SloDay(
                Key.of("job", job),
                day,
                minutes,
                good,
                late,
                (int) Duration.between(start, end).toMinutes(),
                BigDecimal.ONE,
                !at.isBefore(end.minusSeconds(60)),
                List.of());
    }
}
