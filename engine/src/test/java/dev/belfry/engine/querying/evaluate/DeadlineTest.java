package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeadlineTest {
    /** 29 February 2024 is a Thursday. */
    private static final String LOADS = """
            create table loads(feed text, ts timestamptz);
            insert into loads values ('a', '2024-02-29 11:00+00'), ('b', '2024-02-29 11:00+00'),
              ('a', '2024-03-01 05:00+00'), ('b', '2024-03-01 04:59+00'), ('b', '2024-03-02 09:00+00');
            """;

    private static final String RULE =
            "which: {table: loads, time: %s}, what: {deadline: '07:00'}, timezone: America/New_York";

    @ParameterizedTest
    @EnumSource
    void aMissedDeadlineStaysOpenPastMidnightUntilARowComes(Kind kind) {
        try (var loads = new Chronicle(kind, LOADS, RULE.formatted("ts, by: feed"))) {
            assertThat(loads.at("2024-03-01 11:59")).containsExactly("feed=a OK 1", "feed=b OK 0");
            assertThat(loads.afresh().at("2024-03-01 12:00")).containsExactly("feed=a OK 1", "feed=b BREACH 0");
            assertThat(loads.at("2024-03-02 08:59")).containsExactly("feed=a OK 0", "feed=b BREACH 0");
            assertThat(loads.at("2024-03-02 09:00")).containsExactly("feed=a OK 0", "feed=b OK 1");
        }
    }

    @Test
    void aMissShowsTheLastRowsThatCame() {
        try (var loads = new Chronicle(Kind.DUCKDB, LOADS, RULE.formatted("ts, where: feed = 'b'") + ", show: feed")) {
            assertThat(loads.evidence("2024-03-01 12:00").tables().get(0).rows())
                    .containsExactly(List.of("b"));
        }
    }

    @Test
    void nothingIsDueOutsideTheCalendarOrWithinTheLag() {
        try (var loads =
                new Chronicle(Kind.DUCKDB, LOADS, RULE.formatted("ts, where: feed = 'a', lag: 30m")).onWeekdays()) {
            assertThat(loads.at("2024-03-03 20:00")).containsExactly("OK 0");
            assertThat(loads.at("2024-03-04 12:29")).containsExactly("OK 0");
            assertThat(loads.at("2024-03-04 12:30")).containsExactly("BREACH 0");
            assertThat(loads.evidence("2024-03-04 12:45").message())
                    .isEqualTo(
                            "a row was due by 2024-03-04 07:00 America/New_York; the last came at 2024-03-01 00:00 America/New_York");
        }
    }

    @Test
    void aDateIsThatDayOfTheMonitorsZoneAndAnExpectedKeyNeedsNoRow() {
        String rule = RULE.formatted("cast(ts at time zone 'UTC' as date), by: feed, expect: [b, z]");
        try (var loads = new Chronicle(Kind.DUCKDB, LOADS, rule)) {
            assertThat(loads.at("2024-03-01 12:00")).containsExactly("feed=b OK 1", "feed=z BREACH 0");
        }
    }
}
