package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonthsTest {
    /** 10 a day from 2022 on, but 3 a day in March 2024. */
    private static final String DAYS = """
            create table bills as select cast(d as date) as day, d + interval '30 minutes' as ts,
              case when d >= '2024-03-01' then 3 else 10 end as n
            from generate_series(timestamp '2022-01-01', timestamp '2024-03-31', interval '1 day') days(d)
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DUCKDB   | day | per: 1mo, baseline: 12mo, alert_on: low | LOW: sum(n) for 2024-03 is 93, 30.49% of the 12mo mean of 305
            POSTGRES | ts  | per: 1 month, baseline: 365d, alert_on: low | LOW: sum(n) for 2024-03 is 93, 30.49% of the 12mo mean of 305
            POSTGRES | day | per: 1mo, anomaly: both | sum(n) for 2024-03 is 93, unusually low; expected about 3
            DUCKDB   | ts  | per: 3mo, baseline: 12mo, alert_on: low | LOW: sum(n) for 2024-01-01 to 2024-03-31 is 693,
            """)
    void monthsFollowTheCalendarInTheMonitorsZone(Kind kind, String time, String what, String message) {
        String rule =
                "which: {table: bills, time: %s, zone: Europe/Paris}, what: {measure: sum(n), %s}, timezone: Europe/Paris";
        try (var bills = new Chronicle(kind, DAYS, rule.formatted(time, what))) {
            assertThat(bills.at("2024-03-31 21:59")).singleElement().asString().matches("OK (290|920).*");
            assertThat(bills.at("2024-03-31 22:00")).singleElement().asString().startsWith("BREACH");
            assertThat(bills.evidence("2024-04-20 00:00").message()).startsWith(message);
        }
    }
}
