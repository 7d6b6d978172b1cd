package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnomalyEdgesTest {
    /**
     * 1,000 in each half hour, but for one of 1,300 and one of 700 a day, so that no single period between those is
     * news. From noon on 10 February, six in a row are given.
     */
    private static final String HALF_HOURS = """
            create table load as select timestamptz '2024-01-01 00:00+00' + to_minutes(30 * i) as ts,
              case when i - 40 * 48 between 24 and 29 then %s when i >= 40 * 48 then 1000
                when i %% 48 = i // 48 * 11 %% 48 then 1300 when i %% 48 = (i // 48 * 11 + 10) %% 48 then 700 else 1000 end as n
            from range(41 * 48) periods(i)
            """;

    private static String rule(String what) {
        return "which: {table: load, time: ts}, what: {" + what + "}";
    }

    @ParameterizedTest
    @CsvSource({"900, low", "1100, high"})
    void aStretchOfOrdinaryPeriodsIsUnusualTogether(int value, String side) {
        try (var load = new Chronicle(
                Kind.DUCKDB, HALF_HOURS.formatted(value), rule("measure: sum(n), per: 30m, anomaly: both"))) {
            assertThat(load.at("2024-02-10 13:30")).containsExactly("OK " + value);
            assertThat(load.at("2024-02-10 14:00")).containsExactly("BREACH " + value);
            assertThat(load.evidence("2024-02-10 14:00").message())
                    .contains(", and for 4h it has been unusually " + side + ", by about 50; expected about 1,000");
            assertThat(load.at("2024-02-10 16:30"))
                    .containsExactly("BREACH " + value, "BREACH " + value, "BREACH 1000", "OK 1000", "OK 1000");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            anomaly: both, floor: 60  | OK OK BREACH BREACH
            anomaly: both, floor: 100 | OK OK OK OK
            anomaly: drop             | OK BREACH BREACH BREACH
            anomaly: spike            | OK OK OK OK
            """)
    void theFloorAndTheDirectionHoldForAStretchToo(String keys, String statuses) {
        try (var load =
                new Chronicle(Kind.DUCKDB, HALF_HOURS.formatted(900), rule("measure: sum(n), per: 30m, " + keys))) {
            load.at("2024-02-10 13:00");

            assertThat(load.at("2024-02-10 15:00").stream().map(line -> line.replaceFirst(" .*", "")))
                    .containsExactly(statuses.split(" "));
        }
    }

    @ParameterizedTest
    @CsvSource({"5m, 2d", "15m, 5d5h", "1h, 7d", "1d, 7d"})
    void judgingStartsAfterAWeekOrFiveHundredPeriodsButNotBeforeTwoDays(String per, String needed) {
        try (var load = new Chronicle(
                Kind.DUCKDB, HALF_HOURS.formatted(0), rule("measure: count(*), anomaly: both, per: " + per))) {
            assertThat(load.evidence("2024-01-02 00:00").message().replaceAll("(?<=d) (?=\\d)", ""))
                    .endsWith("judging it takes " + needed + " of history");
        }
    }

    @ParameterizedTest
    @CsvSource({"4, NO_DATA 1000", "5, OK 1000"})
    void anOldKeyNeedsFiveRecentValues(int days, String result) {
        String rows = """
                create table load as select timestamptz '2024-03-01 12:00+00' - to_days(d) as ts, 1000 as n
                from range(61) days(d) where d <= %s or d = 60
                """.formatted(days);
        try (var load = new Chronicle(Kind.DUCKDB, rows, rule("measure: avg(n), per: 1d, anomaly: both"))) {
            assertThat(load.at("2024-03-02 00:00")).containsExactly(result);
        }
    }

    @Test
    void aWeekIsExpectedToBeLikeTheWeeksBeforeIt() {
        String rows = """
                create table load as select timestamptz '2024-01-01 12:00+00' + to_days(7 * w) as ts,
                  case when w = 12 then 2000 else 1000 end as n from range(13) weeks(w)
                """;
        try (var load = new Chronicle(Kind.DUCKDB, rows, rule("measure: sum(n), per: 7d, anomaly: spike"))) {
            assertThat(load.evidence("2024-04-01 00:00").message())
                    .endsWith("is 2,000, unusually high; expected about 1,000 (at most 1,010)");
        }
    }
}
