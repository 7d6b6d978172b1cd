package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.querying.criteria.WatchedKeys;
import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyEdgesTest {
    @Test
    void freshKeysStayFreshWhenLookingBackFindsNoOthers() {
        String rows = "create table t as select timestamptz '2024-03-02 11:59+00' as ts, 'a' as k";
        try (var t = new Chronicle(
                Kind.DUCKDB, rows, "which: {table: t, time: ts, by: k, expect: [a, b]}, what: {freshness: 1h}")) {
            assertThat(t.at("2024-03-02 12:00")).containsExactly("k=a OK 60", "k=b BREACH");
            assertThat(t.rule("which: {table: t, time: ts, by: k}, what: {freshness: 1h}")
                            .at("2024-03-02 12:00"))
                    .containsExactly("k=a OK 60");
        }
    }

    @Test
    void anExpectedKeyIsNeverForgotten() {
        String rows = "create table t as select timestamptz '2024-02-01 12:00+00' as ts, 'a' as k";
        try (var t = new Chronicle(
                Kind.DUCKDB, rows, "which: {table: t, time: ts, by: k, expect: [a]}, what: {freshness: 1h}")) {
            assertThat(t.at("2024-03-02 12:00")).containsExactly("k=a BREACH 2592000");
        }
    }

    @Test
    void daysOutsideTheCalendarAreNeitherUnderReviewNorReported() {
        String weekdays = """
                create table t as select ts from generate_series(timestamptz '2024-02-01 00:00+00',
                  timestamptz '2024-03-06 00:00+00', interval '1 hour') hours(ts) where isodow(ts) < 6
                """;
        try (var t = new Chronicle(
                Kind.DUCKDB,
                weekdays,
                "which: {table: t, time: ts}, what: {measure: count(*), per: 1d, baseline: 14d, review: 7d}")) {
            assertThat(t.onWeekdays().at("2024-03-05 08:00")).containsExactly("OK 24 NORMAL");

            t.rule("which: {table: t, time: ts}, what: {slo: {freshness: 2h, objective: 95%}}")
                    .onWeekdays();
            assertThat(t.report(LocalDate.of(2024, 3, 1), LocalDate.of(2024, 3, 4), Chronicle.time("2024-03-05 08:00"))
                            .days())
                    .extracting(day -> day.day().getDayOfMonth())
                    .containsExactly(1, 4);
        }
    }

    @Test
    void theLimitOnKeysIsTheLastNumberAllowed() {
        assertThatCode(() -> WatchedKeys.requireFewEnough(100_000)).doesNotThrowAnyException();
        assertThatThrownBy(() -> WatchedKeys.requireFewEnough(100_001)).hasMessageContaining("more than 100,000 keys");
    }

    @Test
    void rememberedKeysCountTowardsTheLimit() {
        String rows = "create table t as select timestamptz '2024-03-02 11:59+00' as ts, 'new' as k";
        Instant before = Chronicle.time("2024-03-02 11:00");
        Map<Key, Instant> known = IntStream.range(0, 100_000)
                .mapToObj(i -> Key.of("k", "old" + i))
                .collect(Collectors.toMap(key -> key, key -> before));
        try (var t = new Chronicle(
                Kind.DUCKDB,
                rows,
                "which: {table: t, time: ts, by: k}, what: {measure: count(*), window: 1m, below: 1}")) {
            t.memory = new Memory(before, known, Set.of(), null, null);

            assertThat(t.at("2024-03-02 12:00")).singleElement().asString().contains("more than 100,000 keys");
        }
    }

    @Test
    void theKeysOfAllSlicesOfADowntimeCountTowardsTheLimitTogether() {
        String rows = """
                create table t as select timestamptz '2024-03-02 11:59+00' - to_days(2 * (k % 2)) as ts, k
                from range(100001) keys(k)
                """;
        try (var t = new Chronicle(
                Kind.DUCKDB, rows, "which: {table: t, time: ts, by: k}, what: {sql: k >= 0, window: 1h}")) {
            t.at("2024-02-28 12:00");

            assertThat(t.at("2024-03-02 12:00")).singleElement().asString().contains("more than 100,000 keys");
        }
    }

    @Test
    void aKeyIsForgottenByTheAgeOfItsLastRowAndNotOfItsLastSighting() {
        String rows = """
                create table t(ts timestamptz, k text);
                insert into t values ('2024-02-20 12:00+00', 'a'), ('2024-02-27 13:00+00', 'b')
                """;
        try (var t = new Chronicle(Kind.DUCKDB, rows, "which: {table: t, time: ts, by: k}, what: {freshness: 1h}")) {
            assertThat(t.at("2024-02-20 12:30")).containsExactly("k=a OK 1800");
            assertThat(t.at("2024-02-27 13:00")).containsExactly("k=a BREACH 608400", "k=b OK 0");
            assertThat(t.at("2024-02-27 13:01")).containsExactly("k=b OK 60");
        }
    }
}
