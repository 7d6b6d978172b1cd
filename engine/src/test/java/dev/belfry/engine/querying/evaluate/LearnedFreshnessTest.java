package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Evidence;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LearnedFreshnessTest {
    private static final String RULE = "which: {table: loads, time: ts, by: feed}, what: {freshness: learned}";

    /** Every feed stops after Tuesday 2024-03-19. */
    private static final String LOADS = """
            create table loads as select feed, t + interval '12 minutes' as ts
            from generate_series(timestamptz '2023-10-01 00:00+00', timestamptz '2024-03-19 23:00+00', interval '1 hour') hours(t),
              (values ('hourly'), ('weekdays'), ('monthly'), ('new')) feeds(feed)
            where feed = 'hourly' or (feed = 'new' and t > timestamptz '2024-03-16 00:00+00')
              or (extract(hour from t at time zone 'UTC') = 6
                and (feed = 'weekdays' and extract(isodow from t at time zone 'UTC') < 6
                  or feed = 'monthly' and extract(day from t at time zone 'UTC') = 1))
            """;

    @ParameterizedTest
    @EnumSource
    void eachKeyIsOverdueByItsOwnRhythm(Kind kind) {
        try (var loads = new Chronicle(kind, LOADS, RULE)) {
            assertThat(statuses(loads, "2024-03-18 05:00"))
                    .isEqualTo("hourly OK, monthly OK, new NO_DATA, weekdays OK");
            assertThat(statuses(loads, "2024-03-20 01:00"))
                    .isEqualTo("hourly OK, monthly OK, new NO_DATA, weekdays OK");
            assertThat(statuses(loads, "2024-03-20 02:00"))
                    .startsWith("hourly BREACH")
                    .endsWith("weekdays OK");
            assertThat(statuses(loads, "2024-03-20 11:00")).endsWith("weekdays BREACH");
            assertThat(statuses(loads, "2024-04-02 00:00")).isEqualTo("monthly OK");
            assertThat(statuses(loads, "2024-04-04 00:00")).isEqualTo("monthly BREACH");
        }
    }

    @Test
    void theMessageSaysWhenTheLoadWasDueAndWhy() {
        try (var loads = new Chronicle(Kind.DUCKDB, LOADS, RULE.replace("by: feed", "where: feed = 'weekdays'"))) {
            Evidence evidence = loads.evidence("2024-03-20 11:00");
            assertThat(evidence.message())
                    .isEqualTo("usually loads on weekdays by 06:15; the last load was Tuesday 2024-03-19 06:12 UTC,"
                            + " and the next was due by Wednesday 2024-03-20 06:15 UTC");
            assertThat(evidence.band().high()).isBetween(27 * 3600.0, 29 * 3600.0);
        }
    }

    @Test
    void aRowThatComesLateWithYesterdaysTimeKeepsItsKeyFresh() {
        String nightly = """
                create table loads as select 'a' as feed, t as ts
                from generate_series(timestamptz '2024-02-01 22:00+00', timestamptz '2024-03-18 22:00+00', interval '24 hours') days(t)
                """;
        try (var loads = new Chronicle(Kind.DUCKDB, nightly, RULE)) {
            assertThat(statuses(loads, "2024-03-20 00:15")).isEqualTo("a OK");
            loads.execute("insert into loads values ('a', timestamptz '2024-03-19 22:30+00')");
            assertThat(statuses(loads, "2024-03-20 03:00")).isEqualTo("a OK");
        }
    }

    @Test
    void aDateMayComeAtAnyTimeOfItsDay() {
        String files = """
                create table loads as select 'a' as feed, cast(t as date) as ts
                from generate_series(timestamp '2024-02-01', timestamp '2024-03-19', interval '1 day') days(t)
                """;
        try (var loads = new Chronicle(Kind.DUCKDB, files, RULE)) {
            assertThat(statuses(loads, "2024-03-20 23:45")).isEqualTo("a OK");
            assertThat(statuses(loads, "2024-03-21 04:00")).isEqualTo("a BREACH");
            assertThat(loads.evidence("2024-03-21 04:15").message())
                    .isEqualTo("usually loads every day; the last load was Tuesday 2024-03-19,"
                            + " and the next was due for Wednesday 2024-03-20");
        }
    }

    @Test
    void onceItHasLearnedARunSendsOneStatement() {
        try (var loads = new Chronicle(Kind.POSTGRES, LOADS, RULE)) {
            loads.at("2024-03-19 10:00");
            loads.scans.clear();
            loads.at("2024-03-19 10:15");
            assertThat(loads.scans).singleElement().asString().contains("2024-03-19 00:00");
        }
    }

    @Test
    void evalTheDaemonAndABacktestAgree() {
        List<Instant> times = IntStream.range(0, 16)
                .mapToObj(step -> Chronicle.time("2024-03-13 00:15").plus(Duration.ofHours(19L * step)))
                .toList();
        try (var loads = new Chronicle(Kind.DUCKDB, LOADS, RULE + ", timezone: America/New_York")) {
            List<Set<String>> daemon =
                    times.stream().map(at -> messages(loads, at)).toList();
            assertThat(times.stream().map(at -> messages(loads.afresh(), at))).isEqualTo(daemon);
            loads.replaying("2024-04-01 00:00");
            assertThat(times.stream().map(at -> messages(loads, at))).isEqualTo(daemon);
        }
    }

    private static String statuses(Chronicle loads, String time) {
        return loads.verdicts(Chronicle.time(time)).stream()
                .map(verdict -> verdict.key().values().get(0) + " " + verdict.status())
                .sorted()
                .collect(Collectors.joining(", "));
    }

    private static Set<String> messages(Chronicle loads, Instant at) {
        return loads.verdicts(at).stream()
                .map(verdict -> verdict.key() + " " + verdict.status() + " " + verdict.value() + " "
                        + verdict.evidence().get().message())
                .collect(Collectors.toSet());
    }
}
