package dev.belfry.engine.querying.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.querying.cost.CostReport.Saving;
import dev.belfry.engine.querying.cost.CostReport.Warehouse;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSources;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CostsTest {
    private static final Instant MIDNIGHT = Instant.parse("2024-03-01T00:00:00Z");
    private static final Instant NEXT_MIDNIGHT = MIDNIGHT.plus(Duration.ofDays(1));
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final String TABLE = """
            create table history("WAREHOUSE_NAME" text, "Warehouse_Size" text, "ROLE_NAME" text, "USER_NAME" text,
              "START_TIME" timestamptz, "END_TIME" timestamptz);
            """;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueryEveryMinuteCostsTheDayAndABurstCostsAMinute(boolean postgres) {
        CostReport report = cost(postgres, TABLE + """
                insert into history select 'WH', 'Small', 'API', 'o''hara', t, t + interval '1 second'
                  from (select timestamptz '2024-03-01 00:00:00+00' + m * interval '1 minute' as t
                    from generate_series(0, 1439) g(m)) minutes;
                insert into history select 'WH', 'Small', 'ETL', null, '2024-03-01 09:00:10+00', '2024-03-01 09:00:11+00'
                  from generate_series(1, 1000);
                """, byUser(MINUTE));

        assertThat(minutes(report)).containsExactly("user_name=o'hara 1440", "user_name=NULL 1");
        assertThat(report.warehouses()).containsExactly(new Warehouse("WH", 86_400, 1));
        assertThat(report.groups().get(0).saving()).isEqualTo(new Saving(86_400, 86_400 - 24 * 61 - 10, 86_400 - 61));
        assertThat(report.groups().get(1).saving()).isEqualTo(new Saving(86_400, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void runningQueriesCountUntilNowAndThoseWithoutAWarehouseNotAtAll(boolean postgres) {
        CostQuestion atNoon = new CostQuestion(
                "history",
                List.of("user"),
                MIDNIGHT,
                NEXT_MIDNIGHT,
                ZoneOffset.UTC,
                MINUTE,
                MIDNIGHT.plusSeconds(43_200));

        CostReport report = cost(postgres, TABLE + """
                insert into history values
                  ('WH', 'Small', 'R', 'epoch', '2024-03-01 11:00:00+00', '1970-01-01 00:00:00+00'),
                  ('WH', 'Small', 'R', 'open', '2024-03-01 11:30:00+00', null),
                  ('WH', null, 'R', 'cached', '2024-03-01 10:00:00+00', '2024-03-01 10:00:01+00'),
                  (null, null, 'R', 'show', '2024-03-01 10:00:00+00', '2024-03-01 10:00:01+00'),
                  ('WH', 'Small', 'R', 'tomorrow', '2024-03-02 00:00:00+00', '2024-03-02 00:00:01+00');
                """, atNoon);

        assertThat(minutes(report)).containsExactly("user_name=epoch 120", "user_name=open 60");
        assertThat(report.to()).isEqualTo(atNoon.now());
    }

    @Test
    void aQueryInEveryMinuteScoresOneOnEachDayWhereverTheSpanEnds() {
        Instant now = Instant.parse("2024-03-12T09:17:42Z");
        CostReport report = cost(
                false,
                TABLE + """
                insert into history select 'WH', 'Small', 'R', 'U', t, t + interval '1 second' from generate_series(
                  timestamptz '2024-03-01 00:00:20+00', timestamptz '2024-03-12 09:17:42+00', interval '1 minute') g(t);
                """,
                new CostQuestion(
                        "history",
                        List.of(),
                        now.minus(Duration.ofDays(7)),
                        now,
                        ZoneId.of("America/New_York"),
                        MINUTE,
                        now));

        assertThat(report.groups().get(0).relativeCost()).isEqualByComparingTo("1");
        assertThat(report.groups().get(0).days())
                .hasSize(8)
                .allSatisfy(day -> assertThat(day.relativeCost()).isEqualByComparingTo("1"));
    }

    @Test
    void daysFollowTheZoneAcrossAChangeOfClocks() {
        Instant from = Instant.parse("2024-03-09T05:00:00Z");
        Instant to = Instant.parse("2024-03-12T04:00:00Z");
        CostReport report = cost(
                false,
                TABLE + """
                insert into history select 'WH', 'Small', 'R', 'U', t, t from generate_series(
                  timestamptz '2024-03-09 05:00:00+00', timestamptz '2024-03-12 03:00:00+00', interval '1 hour') g(t);
                """,
                new CostQuestion("history", List.of(), from, to, ZoneId.of("America/New_York"), MINUTE, to));

        assertThat(report.groups().get(0).days())
                .extracting(CostReport.Day::queries)
                .containsExactly(24L, 23L, 24L);
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 95, 600, 7200})
    void condensingInTheDatabaseEqualsPlayingEverySecond(int autoSuspend) {
        Random random = new Random(autoSuspend);
        Map<String, BitSet> awake = new TreeMap<>();
        StringJoiner rows = new StringJoiner(",", TABLE + "insert into history values ", ";");
        for (int i = 0; i < 400_000 / autoSuspend / 4; i++) {
            String user = "u" + random.nextInt(60);
            int start = random.nextInt(86_400);
            int end = start + random.nextInt(90);
            awake.computeIfAbsent(user, first -> new BitSet()).set(start, Math.min(end + autoSuspend, 86_400));
            rows.add("('WH', 'Small', 'R', '%s', '%s', '%s')"
                    .formatted(user, MIDNIGHT.plusSeconds(start), MIDNIGHT.plusSeconds(end)));
        }

        CostReport report = cost(false, rows.toString(), byUser(Duration.ofSeconds(autoSuspend)));

        long all = secondsWithout("nobody", awake);
        assertThat(report.warehouses().get(0).uptimeSeconds()).isEqualTo(all);
        assertThat(report.groups().stream().limit(50))
                .allSatisfy(group -> assertThat(group.saving().ifGoneSeconds())
                        .isEqualTo(all - secondsWithout(group.key().values().get(0), awake)));
    }

    @Test
    void aTableThatIsNoHistoryIsRefusedWithTheReason() {
        assertThatThrownBy(() -> cost(
                        false, "create table history(user_name text, start_time text, end_time text)", byUser(MINUTE)))
                .hasMessageContaining("start_time of \"history\" is varchar, and must be a timestamp");
        assertThatThrownBy(
                        () -> cost(false, "create table history(user_name text, start_tme timestamp)", byUser(MINUTE)))
                .hasMessageContainingAll("unknown column \"start_time\"", "start_tme");
    }

    private static long secondsWithout(String user, Map<String, BitSet> awake) {
        BitSet union = new BitSet();
        awake.keySet().stream()
                .filter(other -> !other.equals(user))
                .map(awake::get)
                .forEach(union::or);
        return union.cardinality();
    }

    private static CostQuestion byUser(Duration autoSuspend) {
        return new CostQuestion(
                "history", List.of("user"), MIDNIGHT, NEXT_MIDNIGHT, ZoneOffset.UTC, autoSuspend, NEXT_MIDNIGHT);
    }

    private static CostReport cost(boolean postgres, String setUp, CostQuestion question) {
        try (Source source = postgres ? TestSources.postgres(setUp) : TestSources.duckdb(setUp)) {
            return Costs.of(source, question);
        }
    }

    private static List<String> minutes(CostReport report) {
        return report.groups().stream()
                .map(group ->
                        group.key() + " " + Math.round(group.relativeCost().doubleValue() * 1440))
                .toList();
    }
}
