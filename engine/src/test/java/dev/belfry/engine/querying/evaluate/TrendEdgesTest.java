package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Evidence;
import org.junit.jupiter.api.Test;

/** Which periods a trend is fitted to, and from when it is judged. */
class TrendEdgesTest {
    /** 100 on 1 March 2024, and 10 more each day, for 20 days. */
    private static final String RUNS = """
            create table runs as select date '2024-03-01' + cast(d as integer) as day, 100 + 10 * d as seconds from range(20) days(d);
            """;

    private static final String RULE = "which: {table: runs, time: day}, what: {measure: '%s', per: 1d, trend: {%s}}";

    @Test
    void judgingStartsWithFivePeriodsAndHalfOfTheSpan() {
        try (var runs = new Chronicle(Kind.DUCKDB, RUNS, RULE.formatted("avg(seconds)", "over: 6d, rises: 25%"))) {
            assertThat(runs.at("2024-03-05 08:00")).containsExactly("NO_DATA");
            assertThat(runs.at("2024-03-06 08:00")).containsExactly("BREACH 0.4");

            runs.rule(RULE.formatted("avg(seconds)", "over: 14d, rises: 25%"));
            assertThat(runs.at("2024-03-07 08:00")).containsExactly("NO_DATA");
            assertThat(runs.at("2024-03-08 08:00")).containsExactly("BREACH 0.6");

            runs.rule(RULE.formatted("avg(seconds)", "over: 13d, rises: 25%"));
            assertThat(runs.at("2024-03-07 08:00")).containsExactly("NO_DATA");
        }
    }

    @Test
    void eachPeriodIsFittedToExactlyItsOwnSpan() {
        try (var runs = new Chronicle(Kind.DUCKDB, RUNS, RULE.formatted("avg(seconds)", "over: 7d, rises: 45%"))) {
            // From 100 to 160, and on to 150 to 210, in steps of one day.
            assertThat(runs.at("2024-03-08 08:00")).containsExactly("BREACH 0.6");
            assertThat(runs.at("2024-03-13 08:00"))
                    .containsExactly(
                            "BREACH 0.5454545455", "BREACH 0.5", "BREACH 0.4615384615", "OK 0.4285714286", "OK 0.4");
        }
    }

    @Test
    void aLongSeriesKeepsItsSlopeAndShrugsOffAQuarterOfOutliers() {
        String hourly = """
                create table runs as select timestamptz '2024-03-01 00:30+00' + to_hours(h) as day, 1000 - h as seconds from range(240) hours(h)
                """;
        String rule = "which: {table: runs, time: day},"
                + " what: {measure: avg(seconds), per: 1h, trend: {over: 10d, rises: 50%, falls: 20%}}";
        try (var runs = new Chronicle(Kind.DUCKDB, hourly, rule)) {
            assertThat(runs.at("2024-03-11 00:00")).containsExactly("BREACH -0.239");
            Evidence evidence = runs.evidence("2024-03-11 00:00");
            assertThat(evidence.value()).isEqualTo("-23.9%");
            assertThat(evidence.band()).isEqualTo(new Evidence.Band(-0.2, 0.5));

            runs.execute("update runs set seconds = case when seconds > 940 then 9000 else 100 end");
            assertThat(runs.afresh().at("2024-03-11 00:00")).containsExactly("OK 0");
        }
    }

    @Test
    void aSilentKeyIsNoDataButOneEmptyPeriodDoesNotStopTheTrend() {
        String rule = RULE.formatted("avg(seconds)", "over: 11d, rises: 25%") + ", no_data: alert";
        try (var runs = new Chronicle(Kind.DUCKDB, RUNS, rule)) {
            // From 200 on 11 March to 290 on 20 March.
            assertThat(runs.at("2024-03-22 08:00")).containsExactly("BREACH 0.45");
            assertThat(runs.afresh().at("2024-04-10 08:00")).containsExactly("NO_DATA!");
        }
    }
}
