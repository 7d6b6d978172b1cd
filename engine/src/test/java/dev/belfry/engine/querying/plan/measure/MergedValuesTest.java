package dev.belfry.engine.querying.plan.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.TestDatabase;
import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.engine.querying.plan.policy.ReadAhead;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A value that is put together from partial aggregates has every digit of the database's own. */
class MergedValuesTest {
    private static final Instant NOON = Instant.parse("2024-03-02T12:00:00Z");
    private static final Instant LATER = NOON.plusSeconds(600);
    private static final String TABLE = "create table t(ts INSTANT, k integer, n integer, price decimal(12, 2),"
            + " fine decimal(20, 5), x double precision, r float4); insert into t values ";

    private static final List<String> MERGED = List.of(
            "avg(n)",
            "avg(price)",
            "avg(fine)",
            "avg(n * 100000)",
            "avg(fine * 0.0001)",
            "sum(price) * 1.5 - max(fine)",
            "-sum(price) * sum(fine)",
            "100.0 * count(price) / count(*)",
            "100.0 * (count(*) - count(price)) / nullif(count(*), 0)",
            "sum(price) * 1.0 / sum(fine)",
            "sum(n) / 7.25",
            "coalesce(avg(price), 0)",
            "coalesce(sum(n), 0.0) * 1.0 / 3",
            "max(x) - min(x)",
            "max(x) / 3.0");

    /** Some databases must read these in full. */
    private static final List<String> OTHERS = List.of(
            "sum(n) / count(*)",
            "sum(n) / 7",
            "sum(price) / sum(n)",
            "avg(n) * 100",
            "sum(n) * 1.0 / count(*) / 7",
            "nullif(avg(n), 5)",
            "coalesce(sum(case when n < 0 then price end), 1) * 1.0 / 3",
            "cast(sum(n) as double precision) / count(*)");

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "POSTGRES", "MYSQL"})
    void incrementalReadsAndBacktestsGiveTheDigitsOfTheLoneQuery(Syntax syntax) throws Exception {
        try (TestDatabase db = new TestDatabase(syntax, folder, TABLE + rows(new Random(1)))) {
            for (String typed : Stream.concat(MERGED.stream(), OTHERS.stream()).toList()) {

                String measure = syntax == Syntax.MYSQL ? typed.replace(" precision", "") : typed;
                String what = "measure: '" + measure + "', window: 1h, above: 999999999999";
                var alone = TestDatabase.results(db.warehouse.readings, rule(db, ", by: k", what), LATER);

                assertThat(incremental(db, ", by: k", what)).as(measure).isEqualTo(alone);
                if (MERGED.contains(measure)) {
                    assertThat(db.warehouse.scans())
                            .as(measure)
                            .singleElement()
                            .matches(MergedValuesTest::readsTheEdges);
                }
                assertThat(backtest(db, ", by: k", what)).as(measure).isEqualTo(alone);
            }
            assertThat(db.warehouse.refusals).isEmpty();
        }
    }

    /** Trino rounds an average of decimals to their scale, even to a whole number. */
    @Test
    void onTrinoTheyGiveItsDigitsToo() throws Exception {
        try (TestDatabase db = new TestDatabase(Syntax.TRINO, folder, TABLE + rows(new Random(1)))) {
            for (String measure : Stream.of(MERGED, OTHERS, List.of("avg(cast(n as decimal(9, 0)))"))
                    .flatMap(List::stream)
                    .toList()) {
                String what = "measure: '" + measure + "', window: 1h, above: 999999999999";
                var alone = TestDatabase.results(db.warehouse.readings, rule(db, ", by: k", what), LATER);

                assertThat(incremental(db, ", by: k", what)).as(measure).isEqualTo(alone);
                assertThat(backtest(db, ", by: k", what)).as(measure).isEqualTo(alone);
            }
            assertThat(db.warehouse.refusals).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, OK 0.333333333333",
        "POSTGRES, BREACH 0.33333333333333333333",
        "DUCKDB, BREACH 0.3333333333333333"
    })
    void aThirdIsAboveTwelveThreesWhereTheDatabaseSaysSo(Syntax syntax, String result) throws Exception {
        try (TestDatabase db = new TestDatabase(syntax, folder, threeRows("n", "1", "0", "0"))) {
            String what = "measure: avg(n), window: 1h, above: 0.333333333333";

            assertThat(incremental(db, "", what)).containsEntry("m0", List.of(result));
            assertThat(backtest(db, "", what)).containsEntry("m0", List.of(result));
        }
    }

    /** In the order of the table these add up to 0.6, and in the order of time to 0.6000000000000001. */
    @ParameterizedTest
    @CsvSource({"above: 0.6, OK 0.6", "below: 0.6000000000000001, BREACH 0.6"})
    void theDatabaseDecidesOnASumOfFloatsThatIsAtItsLimit(String limit, String result) throws Exception {
        try (TestDatabase db = new TestDatabase(Syntax.POSTGRES, folder, threeRows("x", "0.3", "0.2", "0.1"))) {
            String what = "measure: sum(x), window: 1h, " + limit;

            assertThat(incremental(db, "", what)).containsEntry("m0", List.of(result));
            assertThat(db.warehouse.scans()).hasSize(2);
            assertThat(backtest(db, "", what)).containsEntry("m0", List.of(result));
        }
    }

    @ParameterizedTest
    @CsvSource({"count(*), 3", "avg(n), 1", "max(n / 2.0), 0.5", "100.0 * (count(*) - count(n)) / count(*), 0"})
    void aValueThatRestsExactlyOnItsLimitIsStillReadIncrementally(String measure, String limit) throws Exception {
        try (TestDatabase db = new TestDatabase(Syntax.DUCKDB, folder, threeRows("n", "1", "1", "1"))) {
            assertThat(incremental(db, "", "measure: '%s', window: 1h, above: %s".formatted(measure, limit)))
                    .containsEntry("m0", List.of("OK " + limit));
            assertThat(db.warehouse.scans()).singleElement().matches(MergedValuesTest::readsTheEdges);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "POSTGRES", "MYSQL"})
    void arithmeticInSinglePrecisionIsLeftToTheDatabase(Syntax syntax) throws Exception {
        try (TestDatabase db = new TestDatabase(syntax, folder, TABLE + rows(new Random(1)))) {
            for (String measure :
                    List.of("max(r) - min(r)", syntax == Syntax.POSTGRES ? "avg(r)" : "max(r) * 3", "max(r)")) {
                String what = "measure: " + measure + ", window: 1h, above: 0";
                var alone = TestDatabase.results(db.warehouse.readings, rule(db, ", by: k", what), LATER);

                assertThat(incremental(db, ", by: k", what)).as(measure).isEqualTo(alone);
                assertThat(backtest(db, ", by: k", what)).as(measure).isEqualTo(alone);
            }
            assertThat(db.warehouse.scans()).singleElement().matches(MergedValuesTest::readsTheEdges);
        }
    }

    @Test
    void anAverageIsTheSameBesideASumOfItsColumn() throws Exception {
        try (TestDatabase db = new TestDatabase(Syntax.DUCKDB, folder, threeRows("price", "0.1", "0.1", "0.1"))) {
            List<Monitor> monitors = db.monitors(Stream.of("avg(price)", "sum(price)", "count(price)")
                    .map(measure -> "which: {table: t}, what: {measure: " + measure + ", below: 0.1}")
                    .toList());

            assertThat(TestDatabase.results(db.warehouse.readings, monitors, NOON))
                    .containsEntry("m0", List.of("OK 0.1"));
        }
    }

    private static boolean readsTheEdges(String sql) {
        return sql.split(" >= ", -1).length == 3;
    }

    /** Leaves the statements of its last evaluation to be looked at. */
    private static Map<String, List<String>> incremental(TestDatabase db, String which, String what) {
        List<Monitor> monitors = rule(db, which + ", append_only: true", what);
        TestDatabase.results(db.warehouse.readings, monitors, NOON);
        TestDatabase.results(db.warehouse.readings, monitors, NOON.plusSeconds(60));
        db.warehouse.sent();
        return TestDatabase.results(db.warehouse.readings, monitors, LATER);
    }

    private static Map<String, List<String>> backtest(TestDatabase db, String which, String what) {
        Warehouse warehouse = db.warehouse;
        ReadAhead readAhead = new ReadAhead(LATER, 1);
        Readings replay =
                new Readings(warehouse.sources, Readers.replaying(warehouse.java, readAhead), Statement.Runner.REAL);
        return TestDatabase.results(replay, rule(db, which, what), LATER);
    }

    private static List<Monitor> rule(TestDatabase db, String which, String what) {
        return db.monitors(List.of("which: {table: t, time: ts%s}, what: {%s}, every: 1m".formatted(which, what)));
    }

    /** Newest first, and in every window that is read. */
    private static String threeRows(String column, String... values) {
        return TABLE.replace("into t", "into t(ts, " + column + ")")
                + "(%s, %s), (%s, %s), (%s, %s)"
                        .formatted(time(-10), values[0], time(-20), values[1], time(-30), values[2]);
    }

    private static String rows(Random random) {
        return IntStream.range(0, 1_500)
                .mapToObj(i -> "(%s, %s, %s, %s, %s, %s, %s)"
                        .formatted(
                                time(10 - random.nextInt(70)),
                                random.nextInt(60),
                                1 + random.nextInt(20),
                                random.nextInt(5) == 0
                                        ? "null"
                                        : BigDecimal.valueOf(random.nextInt(10_000_000) - 4_000_000, 2),
                                BigDecimal.valueOf(1 + random.nextInt(1 << (1 + i % 30)), 5),
                                random.nextInt(1_000) / 7.0,
                                random.nextInt(1_000) / 7.0f))
                .collect(Collectors.joining(", "));
    }

    private static String time(int minutesAfterNoon) {
        return "'" + LocalDateTime.ofInstant(NOON, ZoneOffset.UTC).plusMinutes(minutesAfterNoon) + ":00'";
    }
}
