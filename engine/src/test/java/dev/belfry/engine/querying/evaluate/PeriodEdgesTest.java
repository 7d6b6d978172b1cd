package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Evidence;
import org.junit.jupiter.api.Test;

/** Which periods and keys are judged after downtime, and how much history a verdict takes. */
class PeriodEdgesTest {
    /** 1,000 records a day from 1 to 20 March 2024, a Wednesday. */
    private static final String FILES = """
            create table files as select 'a' as feed, date '2024-03-01' + cast(d as integer) as day, 1000 as records from range(20) days(d);
            """;

    private static final String RULE = "which: {table: files, time: day%s}, what: {measure: %s(records), per: 1d, %s}";

    @Test
    void aKeyThatAppearsDuringDowntimeWasNotMissingBeforeItsFirstRowUnlessExpected() {
        String more = "insert into files values ('b', '2024-03-17', 5)";
        try (var files =
                new Chronicle(Kind.DUCKDB, FILES + more, RULE.formatted(", by: feed", "sum", "baseline: 9d"))) {
            files.at("2024-03-16 08:00");
            assertThat(files.at("2024-03-20 08:00"))
                    .filteredOn(line -> line.startsWith("feed=b"))
                    .containsExactly("feed=b NO_DATA 5", "feed=b BREACH 0 MISSING", "feed=b BREACH 0 MISSING");

            files.rule(RULE.formatted(", by: feed, expect: [b]", "sum", "baseline: 9d"))
                    .at("2024-03-16 08:00");
            assertThat(files.at("2024-03-18 08:00")).containsExactly("feed=b BREACH 0 MISSING", "feed=b NO_DATA 5");
        }
    }

    @Test
    void aKeyIsRememberedFromItsFirstJudgedPeriod() {
        try (var files = new Chronicle(Kind.DUCKDB, FILES, RULE.formatted(", by: feed", "sum", "baseline: 9d"))) {
            files.at("2024-03-02 08:00");
            files.execute("delete from files");
            assertThat(files.at("2024-03-03 08:00")).containsExactly("feed=a BREACH 0 MISSING");
        }
    }

    @Test
    void aWeekendThatWasSkippedIsNotJudged() {
        String weekdays = FILES + "delete from files where isodow(day) > 5";
        try (var files =
                new Chronicle(Kind.DUCKDB, weekdays, RULE.formatted("", "sum", "baseline: 14d")).onWeekdays()) {
            files.at("2024-03-15 08:00");
            assertThat(files.at("2024-03-20 08:00")).hasSize(3).containsOnly("OK 1000 NORMAL");
        }
    }

    @Test
    void aSilentKeyIsFoundForAllOfForgetAfterEvenBeyondTheBaseline() {
        String rule = RULE.formatted(", by: feed, forget_after: 30d", "sum", "baseline: 7d");
        try (var files = new Chronicle(Kind.DUCKDB, FILES, rule)) {
            assertThat(files.at("2024-04-15 08:00")).containsExactly("feed=a BREACH 0 MISSING");
        }
    }

    @Test
    void anAverageOfAWeekNeedsValuesOnMoreThanHalfOfItsDays() {
        String gap = FILES + "delete from files where day between '2024-03-15' and '2024-03-17'";
        try (var files = new Chronicle(Kind.DUCKDB, gap, RULE.formatted("", "avg", "baseline: 7d"))) {
            assertThat(files.at("2024-03-21 08:00")).containsExactly("OK 1000 NORMAL");
            files.execute("delete from files where day = '2024-03-18'");
            assertThat(files.afresh().at("2024-03-21 08:00")).containsExactly("NO_DATA 1000");
        }
    }

    @Test
    void anAnomalyNeedsFiveEarlierValuesHoweverOldTheKey() {
        String sparse = FILES + "delete from files where day between '2024-03-06' and '2024-03-19'";
        try (var files = new Chronicle(Kind.DUCKDB, sparse, RULE.formatted("", "avg", "anomaly: both"))) {
            files.execute("update files set day = day + 14 where day between '2024-03-02' and '2024-03-05'");
            assertThat(files.at("2024-03-21 08:00")).containsExactly("OK 1000");
            files.execute("delete from files where day = '2024-03-16'");
            assertThat(files.afresh().at("2024-03-21 08:00")).containsExactly("NO_DATA 1000");
        }
    }

    @Test
    void theBandOfABaselineEndsAtItsAlertingGrades() {
        try (var files = new Chronicle(Kind.DUCKDB, FILES, RULE.formatted("", "sum", "baseline: 9d"))) {
            assertThat(files.evidence("2024-03-21 08:00").band()).isEqualTo(new Evidence.Band(100.0, null));
            files.rule(RULE.formatted("", "sum", "baseline: 9d, alert_on: [low, high], bands: {low: 50%, high: 200%}"));
            assertThat(files.evidence("2024-03-21 08:00").band()).isEqualTo(new Evidence.Band(500.0, 2000.0));
        }
    }
}
