package dev.belfry.engine.querying.evaluate;

import static dev.belfry.engine.querying.evaluate.Trial.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Monitors that differ only in what some columns must equal become the groups of one SELECT. */
class LiftingTest {
    /** One row for each pair of 70 tenants and 70 jobs. */
    private static final String RUNS = """
            create table runs as select tenant, job, job % 2 as shift, 100 * tenant + job as n
            from generate_series(0, 69) t(tenant), generate_series(0, 69) j(job);
            """;

    private static final String RULE = "which: {table: runs, %s}, what: {measure: max(n), above: 9999}";

    @ParameterizedTest
    @CsvSource({"8, false", "9, true"})
    void anIndexIsProbedForEachOfUpToEightMonitors(int count, boolean grouped) {
        try (Trial trial = new Trial(Kind.POSTGRES, RUNS).monitors(each(count, "where: tenant = %d"))) {
            assertThat(trial.results(NOON)).hasSize(count).contains("m7 OK 769");
            assertThat(trial.warehouse.scans()).singleElement().matches(sql -> sql.contains("GROUP BY") == grouped);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, 10, true", "POSTGRES, 64, true", "POSTGRES, 65, false", "DUCKDB, 10, false"})
    void scatteredPairsAreSpelledOutOnlyForAnIndexAndWhileTheyAreFew(Kind kind, int count, boolean spelledOut) {
        try (Trial trial = new Trial(kind, RUNS).monitors(each(count, "where: tenant = %1$d and job = %1$d"))) {
            assertThat(trial.results(NOON))
                    .isEqualTo(IntStream.range(0, count)
                            .mapToObj(i -> "m" + i + " OK " + 101 * i)
                            .toList());
            assertThat(trial.warehouse.scans())
                    .singleElement()
                    .matches(sql -> sql.contains("(job = 9 AND tenant = 9)") == spelledOut);
        }
    }

    @ParameterizedTest
    @EnumSource
    void monitorsWithKeysOfTheirOwnShareOneScan(Kind kind) {
        try (Trial trial = new Trial(kind, RUNS).monitors(each(10, "by: shift, where: tenant = %d"))) {
            assertThat(trial.results(NOON))
                    .hasSize(20)
                    .contains("m0 shift=0 OK 68", "m0 shift=1 OK 69", "m9 shift=0 OK 968", "m9 shift=1 OK 969");
            assertThat(trial.warehouse.scans()).hasSize(1);
        }
    }

    @Test
    void aKeyMayBeAConstant() {
        try (Trial trial = new Trial(Kind.POSTGRES, RUNS).monitors(RULE.formatted("by: {region: \"'eu'\"}"))) {
            assertThat(trial.results(NOON)).containsExactly("m0 region=eu OK 6969");
        }
    }

    private static List<String> each(int count, String which) {
        return IntStream.range(0, count)
                .mapToObj(i -> RULE.formatted(which.formatted(i)))
                .toList();
    }
}
