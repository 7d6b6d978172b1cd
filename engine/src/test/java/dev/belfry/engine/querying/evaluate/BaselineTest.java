package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Key;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BaselineTest {
    /** 1,000 records a day from 1 to 20 March 2024, a Wednesday. */
    private static final String FILES = """
            create table files(feed text, day date, records integer);
            insert into files select 'a', date '2024-03-01' + cast(d as integer), 1000 from generate_series(0, 19) days(d);
            """;

    private static final String TABLE = "which: {table: files, time: day}, ";
    private static final String BY_FEED = "which: {table: files, time: day, by: feed}, ";
    private static final String DAILY = "what: {measure: sum(records), per: 1d, baseline: 90d}";

    @ParameterizedTest
    @EnumSource
    void gradesAreExactAndADateIsThatDayOfTheMonitorsZone(Kind kind) {
        String more = """
                insert into files select name, day, records from files, (values ('b'), ('c'), ('d'), ('e'), ('f')) v(name);
                insert into files values ('a', '2024-03-22', 1000), ('b', '2024-03-21', 99), ('c', '2024-03-21', 100),
                  ('d', '2024-03-21', 800), ('e', '2024-03-21', 1200), ('f', '2024-03-21', 1201), (null, '2024-03-21', 5);
                """;
        try (var files = new Chronicle(
                kind, FILES + more, BY_FEED + DAILY + ", timezone: America/Los_Angeles, no_data: alert")) {
            assertThat(files.at("2024-03-22 15:00"))
                    .containsExactly(
                            "feed=NULL NO_DATA 5",
                            "feed=a BREACH 0 MISSING",
                            "feed=b BREACH 99 FLAG",
                            "feed=c OK 100 LOW",
                            "feed=d OK 800 NORMAL",
                            "feed=e OK 1200 NORMAL",
                            "feed=f OK 1201 HIGH");
        }
    }

    @Test
    void emptyDaysAreZeroForASumAndLeftOutOfAnAverage() {
        try (var files = new Chronicle(
                Kind.DUCKDB,
                FILES + "delete from files where day between '2024-03-10' and '2024-03-19'",
                TABLE + DAILY)) {
            assertThat(files.at("2024-03-21 08:00")).containsExactly("OK 1000 HIGH");
            files.rule(TABLE + "what: {measure: avg(records), per: 1d, baseline: 90d}");
            assertThat(files.at("2024-03-21 08:00")).containsExactly("OK 1000 NORMAL");
            assertThat(files.at("2024-03-22 08:00")).containsExactly("BREACH MISSING");
        }
    }

    @Test
    void emptyDaysCountFromAKeysFirstRowUnlessThatIsAStray() {
        try (var files = new Chronicle(
                Kind.DUCKDB,
                FILES
                        + "insert into files values ('a', '1970-01-01', 1), ('a', '0001-01-01', 1), ('a', '-infinity', 1)",
                BY_FEED + DAILY)) {
            assertThat(files.at("2024-03-21 08:00")).containsExactly("feed=a OK 1000 NORMAL");
            files.execute("insert into files values ('a', '2023-11-01', 1)");
            assertThat(files.afresh().at("2024-03-21 08:00")).containsExactly("feed=a OK 1000 HIGH");
        }
    }

    @Test
    void aKeyIsGradedFromItsEighthPeriodButCanBeMissingSooner() {
        try (var files = new Chronicle(
                Kind.DUCKDB, FILES, "which: {table: files, time: day, by: feed, expect: [a, z]}, " + DAILY)) {
            assertThat(files.at("2024-03-08 08:00")).containsExactly("feed=a NO_DATA 1000", "feed=z BREACH 0 MISSING");
            assertThat(files.at("2024-03-09 08:00"))
                    .containsExactly("feed=a OK 1000 NORMAL", "feed=z BREACH 0 MISSING");
        }
    }

    @Test
    void anythingAboveAMeanOfZeroIsHigh() {
        try (var files = new Chronicle(
                Kind.DUCKDB,
                FILES + "update files set records = 0 where day < '2024-03-20'",
                TABLE + "what: {measure: sum(records), per: 1d, baseline: 90d, alert_on: high}")) {
            assertThat(files.at("2024-03-20 08:00")).containsExactly("OK 0 NORMAL");
            assertThat(files.at("2024-03-21 08:00")).containsExactly("BREACH 1000 HIGH");
        }
    }

    @Test
    void aReviewKeepsTheAlertOpenAndListsItsDays() {
        try (var files = new Chronicle(
                Kind.DUCKDB,
                FILES + "delete from files where day = '2024-03-13'",
                TABLE + "what: {measure: sum(records), per: 1d, baseline: 10d, review: 7d}")) {
            Evidence evidence = files.evidence("2024-03-20 08:00");
            assertThat(evidence.message())
                    .isEqualTo("NORMAL: sum(records) for 2024-03-19 is 1,000, 111.1% of the 10d mean of 900;"
                            + " still under review: 2024-03-13 MISSING");
            assertThat(evidence.tables().get(0).rows())
                    .hasSize(7)
                    .startsWith(List.of("2024-03-19", "1,000", "NORMAL", "0", "1,000", "900", "1"))
                    .endsWith(List.of("2024-03-13", "no rows", "MISSING", "1,000", "1,000", "1,000", "0"));
            assertThat(files.at("2024-03-20 09:00")).containsExactly("BREACH 1000 NORMAL");
            files.execute("insert into files values ('a', '2024-03-13', 1000)");
            assertThat(files.at("2024-03-20 10:00")).containsExactly("OK 1000 NORMAL");
        }
    }

    @Test
    void daysOutsideTheCalendarAreNeitherJudgedNorLearnedFrom() {
        String weekdays = FILES + "delete from files where isodow(day) > 5 or day = '2024-03-15'";
        try (var files = new Chronicle(
                        Kind.DUCKDB, weekdays, TABLE + "what: {measure: sum(records), per: 1d, baseline: 7d}")
                .onWeekdays()) {
            assertThat(files.at("2024-03-15 08:00")).containsExactly("OK 1000 NORMAL");
            assertThat(files.evidence("2024-03-18 08:00").message())
                    .isEqualTo("MISSING: no rows for 2024-03-15, against the 7d mean of 1,000");
            assertThat(files.at("2024-03-19 08:00")).containsExactly("OK 1000 HIGH");
        }
    }

    @Test
    void skippedPeriodsAreJudgedInOrder() {
        try (var files =
                new Chronicle(Kind.DUCKDB, FILES + "delete from files where day = '2024-03-16'", TABLE + DAILY)) {
            files.at("2024-03-15 08:00");
            assertThat(files.at("2024-03-18 08:00"))
                    .containsExactly("OK 1000 NORMAL", "BREACH 0 MISSING", "OK 1000 NORMAL");
            assertThat(files.evaluate(Chronicle.time("2024-03-20 08:00")))
                    .extracting(Evaluation::at)
                    .containsExactly(Chronicle.time("2024-03-19 00:00"), Chronicle.time("2024-03-20 08:00"));
        }
    }

    @Test
    void aPeriodIsJudgedOnceItsLagHasPassed() {
        try (var files = new Chronicle(Kind.DUCKDB, FILES, "which: {table: files, time: day, lag: 6h}, " + DAILY)) {
            assertThat(files.at("2024-03-22 05:59")).containsExactly("OK 1000 NORMAL");
            assertThat(files.at("2024-03-22 06:00")).containsExactly("BREACH 0 MISSING");
        }
    }

    @Test
    void aSilentKeyIsForgottenUnlessItsAlertIsHeld() {
        try (var files = new Chronicle(Kind.DUCKDB, FILES, BY_FEED + DAILY)) {
            assertThat(files.at("2024-03-27 08:00")).containsExactly("feed=a BREACH 0 MISSING");
            assertThat(files.afresh().at("2024-04-10 08:00")).containsExactly("NO_DATA");
            files.memory = new Memory(null, Map.of(), Set.of(Key.of("feed", "a")), null, null);
            assertThat(files.at("2025-04-10 08:00")).containsExactly("feed=a BREACH 0 MISSING");
        }
    }

    @Test
    void historyIsNotReadAgainButAFileThatComesLateClearsItsAlert() {
        try (var files =
                new Chronicle(Kind.DUCKDB, FILES, "which: {table: files, time: day, append_only: true}, " + DAILY)) {
            files.at("2024-03-21 08:00");
            files.scans.clear();
            files.at("2024-03-21 23:00");
            assertThat(files.scans).isEmpty();

            assertThat(files.at("2024-03-22 08:00")).containsExactly("BREACH 0 MISSING");
            files.execute("insert into files values ('a', '2024-03-21', 900)");
            assertThat(files.at("2024-03-22 08:15")).containsExactly("OK 900 NORMAL");
            files.at("2024-03-22 08:30");
            assertThat(files.scans)
                    .filteredOn(sql -> sql.contains("SUM"))
                    .hasSize(2)
                    .allMatch(sql -> sql.contains(">= DATE '2024-03-21'"));
        }
    }

    @Test
    void aBackfillIsLearnedFromWithinADay() {
        try (var files = new Chronicle(Kind.DUCKDB, FILES, TABLE + DAILY)) {
            files.at("2024-03-20 08:00");
            files.execute("insert into files values ('a', '2024-03-02', 19000)");
            assertThat(files.at("2024-03-21 08:00")).containsExactly("OK 1000 LOW");
        }
    }

    @ParameterizedTest
    @EnumSource
    void daysOfTwentyThreeAndTwentyFiveHoursHoldTheirOwnRows(Kind kind) {
        String hourly = """
                create table events as select ts, ts at time zone 'Asia/Tokyo' as tokyo, ts at time zone 'America/New_York' as local
                from generate_series(timestamptz '2024-02-01 00:30+00', timestamptz '2024-11-10 00:30+00', interval '1 hour') hours(ts)
                """;
        String rule =
                "which: {table: events, time: %s}, what: {measure: count(*), per: %s, baseline: 14d}, timezone: America/New_York";
        try (var events = new Chronicle(kind, hourly, rule.formatted("ts", "1d"))) {
            for (String time : List.of("ts", "tokyo, zone: Asia/Tokyo", "local, zone: America/New_York")) {
                assertThat(events.rule(rule.formatted(time, "1d")).at("2024-03-11 04:00"))
                        .containsExactly("OK 23 NORMAL");
                assertThat(events.afresh().at("2024-11-04 05:00")).containsExactly("OK 25 NORMAL");
                assertThat(events.evidence("2024-11-06 05:00").limit()).isEqualTo("a mean of 24.07");
                events.rule(rule.formatted(time, "1h")).at("2024-03-10 04:00");
                assertThat(events.at("2024-03-10 10:00")).hasSize(6).containsOnly("OK 1 NORMAL");
                events.afresh().at("2024-11-03 04:00");
                String repeated = time.startsWith("local") ? "NO_DATA" : "OK 1 NORMAL";
                assertThat(Stream.of(5, 6, 7, 8).flatMap(hour -> events.at("2024-11-03 0" + hour + ":00").stream()))
                        .containsExactly("OK 1 NORMAL", repeated, repeated, "OK 1 NORMAL");
            }
        }
    }

    @Test
    void whatCannotBeJudgedSaysWhy() {
        try (var files =
                new Chronicle(Kind.DUCKDB, FILES, TABLE + "what: {measure: count(*), per: 1h, baseline: 9d}")) {
            assertThat(files.at("2024-03-21 08:00"))
                    .containsExactly("`time` is a date, so `per` must be whole days, such as 1d");
            files.rule(TABLE + "what: {measure: max('NaN'::double), per: 1d, baseline: 9d}");
            assertThat(files.at("2024-03-21 08:00")).containsExactly("ERROR");
            files.rule(TABLE + "what: {measure: max(null::int), per: 1d, baseline: 9d}, no_data: alert");
            assertThat(files.at("2024-03-21 08:00")).containsExactly("NO_DATA!");
        }
    }
}
