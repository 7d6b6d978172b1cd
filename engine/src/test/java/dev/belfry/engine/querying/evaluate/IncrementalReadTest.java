package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code append_only} Belfry does the arithmetic itself, and checks that older rows stay as they were. */
class IncrementalReadTest {
    /** A row a minute, in which n is the minutes since 10:00. */
    private static final String EVENTS = """
            create table events as select timestamptz '2024-03-02 10:00+00' + to_minutes(n) as ts, cast(n as integer) as n,
              cast(n as double) / 4 as x, cast(null as integer) as unknown, 'a' as tenant from range(300) minutes(n);
            """;

    private static final String RULE =
            "which: {table: events, time: ts, append_only: true%s}, what: {measure: '%s', window: 1h, above: 99999}";

    /** At 12:10 the window holds n from 70 through 129, whose sum is 5,970. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(n) + count(*) * 2          | OK 6090
            (sum(n) - 970) / 2.5 - 1       | OK 1999
            max(n) - min(n)                | OK 59
            min(x) + max(x)                | OK 49.75
            sum(x)                         | OK 1492.5
            sum(n)::double / count(*)      | OK 99.5
            coalesce(max(unknown), min(n)) | OK 70
            nullif(count(*), 59)           | OK 60
            nullif(count(*), 60)           | NO_DATA
            sum(n) + sum(unknown)          | NO_DATA
            """)
    void theEdgesOfAWindowAndItsRememberedMiddleGiveTheWhole(String measure, String result) {
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(RULE.formatted("", measure))) {
            trial.evaluate(minute(0));
            trial.evaluate(minute(1));
            trial.warehouse.sent();

            assertThat(trial.results(minute(10))).containsExactly("m0 " + result);
            assertThat(trial.warehouse.scans()).singleElement().asString().contains("UNION ALL");
        }
    }

    @Test
    void aRowThatCommitsAMomentAfterItsTimeIsCounted() {
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(RULE.formatted("", "count(*)"))) {
            trial.evaluate(minute(0));
            trial.evaluate(minute(1));
            trial.warehouse.execute("insert into events(ts) values ('2024-03-02 12:00:01+00')");

            assertThat(trial.results(minute(2))).containsExactly("m0 OK 61");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"n = n + 1", "x = x + 0.001", "tenant = 'b'"})
    void aFullReadFindsAChangeToAnOldRow(String change) {
        String rule = RULE.formatted(", by: tenant", "sum(n) + sum(x)").replace("1h", "3h");
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(rule)) {
            trial.evaluate(minute(0));
            trial.evaluate(minute(5));
            trial.warehouse.execute("update events set " + change + " where n = 100");
            for (int minutes = 10; minutes <= 75; minutes += 5) {
                trial.evaluate(minute(minutes));
            }

            assertThat(trial.evaluator.brokenPromises(NOON)).hasSize(1);
        }
    }

    @Test
    void theNoiseOfFloatingPointIsNoChange() {
        String rule = RULE.formatted("", "sum(x)").replace("1h", "3h");
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(rule)) {
            trial.evaluate(minute(0));
            trial.evaluate(minute(5));
            trial.warehouse.execute("update events set x = x + 1e-7 * x where n = 100");
            for (int minutes = 10; minutes <= 75; minutes += 5) {
                trial.evaluate(minute(minutes));
            }

            assertThat(trial.evaluator.brokenPromises(NOON)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ts", "ts at time zone 'UTC'"})
    void theNewestRowIsFoundAmongTheRememberedOnes(String time) {
        String rule = "which: {table: events, time: %s, where: n <= 100, append_only: true}, what: {freshness: 1h}";
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(rule.formatted(time))) {
            trial.evaluate(minute(0));
            trial.evaluate(minute(1));

            assertThat(trial.results(minute(10))).containsExactly("m0 OK 1800");
        }
    }

    @Test
    void aFullReadOfRowsThatStayedAccusesNobody() {
        String rule = RULE.formatted(", by: tenant", "sum(n) + sum(x)").replace("1h", "3h");
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(rule)) {
            for (int minutes = 0; minutes < 80; minutes += 5) {
                trial.evaluate(minute(minutes));
            }

            // n runs from 20 through 199, whose sum is 19,710.
            assertThat(trial.results(minute(80))).containsExactly("m0 tenant=a OK 24637.5");
            assertThat(trial.evaluator.brokenPromises(NOON)).isEmpty();
        }
    }

    @Test
    void idsThatADoubleCannotTellApartKeepTheirOrder() {
        String measure = "max(n + 4611686018427387904) - min(n + 4611686018427387904)";
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(RULE.formatted("", measure))) {
            trial.evaluate(minute(0));
            trial.evaluate(minute(1));

            assertThat(trial.results(minute(10))).containsExactly("m0 OK 59");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            table: events, time: ts                                               | 10m | 10 | true
            table: events, time: ts                                               | 9m  | 9  | false
            table: events, time: ts at time zone 'UTC'                            | 1h  | 60 | true
            table: events, time: ts at time zone 'Asia/Tokyo', zone: Asia/Tokyo   | 1h  | 60 | false
            table: events, time: ts, where: ts < now() + interval '99 years'      | 1h  | 60 | false
            table: events, time: ts, where: n in (select n from events)           | 1h  | 60 | false
            table: events, time: ts, by: {old: now() is null}                     | 1h  | 60 | false
            query: select ts as event_timestamp from events, time: event_timestamp | 1h | 60 | true
            query: select ts from events, time: ts                                | 1h  | 60 | true
            query: select ts from events where now() is not null, time: ts        | 1h  | 60 | false
            """)
    void aWindowIsRememberedOnlyIfItIsLongAndItsRowsDependOnNoClockOrOtherRows(
            String which, String window, int count, boolean remembered) {
        String rule = "which: {%s, append_only: true}, what: {measure: count(*), window: %s, above: 99}";
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(rule.formatted(which, window))) {
            trial.evaluate(minute(0));
            trial.evaluate(minute(1));
            trial.warehouse.sent();

            assertThat(trial.results(minute(2))).singleElement().asString().endsWith("OK " + count);
            assertThat(trial.warehouse.scans()).singleElement().matches(sql -> sql.contains("UNION ALL") == remembered);
        }
    }

    @Test
    void aBrokenPromiseIsForgottenAfterADay() {
        String rule = RULE.formatted("", "sum(n)").replace("1h", "3h");
        try (Trial trial = new Trial(Kind.DUCKDB, EVENTS).monitors(rule)) {
            trial.evaluate(minute(0));
            trial.evaluate(minute(5));
            trial.warehouse.execute("delete from events where n = 100");
            for (int minutes = 10; minutes <= 75; minutes += 5) {
                trial.evaluate(minute(minutes));
            }

            assertThat(trial.evaluator.brokenPromises(minute(24 * 60))).hasSize(1);
            assertThat(trial.evaluator.brokenPromises(minute(26 * 60))).isEmpty();
        }
    }

    private static Instant minute(int afterNoon) {
        return NOON.plusSeconds(60L * afterNoon);
    }
}
