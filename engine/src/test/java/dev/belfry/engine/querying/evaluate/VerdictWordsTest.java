package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Evidence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a page says, where a wrong word would send its reader the wrong way. */
class VerdictWordsTest {
    private static final String NOON = "2024-03-02 12:00";
    private static final String ROWS = """
            create table t as select timestamptz '2024-03-02 11:30+00' - to_days(d) as ts, 'a' as k, 5 as n,
              cast(null as integer) as unknown from range(20) days(d)
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            n < 0      | freshness: 1h                                | there is no row at all
            n < 0, by: k | freshness: 1h                              | no key has had a row for over 7d
            n > 0      | measure: max(unknown), window: 1h, above: 1  | max(unknown) over 1h is NULL
            n < 0      | measure: max(n), window: 1h, above: 1        | max(n) over 1h has no value: there are no rows
            n > 0      | sql: n > 9, window: 1h                       | no row in the last 1h matches n > 9
            n > 0      | sql: n > 9, window: 1h, latest: true         | no newest row matches n > 9
            n > 0      | deadline: '07:00'                            | 1 row today
            day(ts) = 1 | deadline: '23:00'                           | no row today, and none is due yet
            n > 0      | measure: max(unknown), per: 1d, anomaly: both | max(unknown) for 2024-03-01 is NULL
            n > 0      | measure: max(n), per: 1d, trend: {rises: 25%, over: 7d} | runs from 5 to 5; the limit is 25%
            """)
    void aMessageNamesWhatWasFound(String where, String what, String words) {
        try (var t = new Chronicle(
                Kind.DUCKDB, ROWS, "which: {table: t, time: ts, where: %s}, what: {%s}".formatted(where, what))) {
            assertThat(t.evidence(NOON).message()).contains(words);
        }
    }

    @Test
    void theBandOfAMeasureLiesBetweenItsNearestLimits() {
        String rule =
                "which: {table: t}, what: {measure: max(n), below: {warning: 2, critical: 1}, above: {warning: 8, critical: 9}}";
        try (var t = new Chronicle(Kind.DUCKDB, ROWS, rule)) {
            assertThat(t.evidence(NOON).band()).isEqualTo(new Evidence.Band(2.0, 8.0));
        }
    }

    @Test
    void aSchemaNamesFiveDifferencesAndCountsTheRest() {
        String rule =
                "which: {table: t}, what: {schema: {a: text, b: text, c: text, d: text, e: text, f: text, g: text}}";
        try (var t = new Chronicle(Kind.DUCKDB, ROWS, rule)) {
            assertThat(t.evidence(NOON).message())
                    .startsWith("a (text) is missing; ")
                    .endsWith("e (text) is missing; and 2 more");
        }
    }
}
