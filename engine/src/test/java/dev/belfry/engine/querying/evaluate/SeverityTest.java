package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** It is a verdict's severity that pages, so a breach must have one and a healthy key must not. */
class SeverityTest {
    /** A row every hour from 1 through 20 March 2024. */
    private static final String RUNS = """
            create table runs as select timestamptz '2024-03-01 00:00+00' + to_hours(h) as ts from range(480) hours(h)
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "slo: {freshness: 2h, objective: 95%}",
                "deadline: '07:00'",
                "measure: count(*), per: 1d, baseline: 14d",
                "measure: count(*), per: 1d, anomaly: drop"
            })
    void aBreachHasTheMonitorsSeverityAndHealthHasNone(String what) {
        try (Trial trial = new Trial(Kind.DUCKDB, RUNS)
                .monitors("which: {table: runs, time: ts}, severity: warning, what: {" + what + "}")) {
            assertThat(trial.results(Instant.parse("2024-03-20T12:00:00Z")))
                    .singleElement()
                    .asString()
                    .matches("m0 OK \\d+");
            assertThat(trial.results(Instant.parse("2024-03-22T12:00:00Z"))).endsWith("m0 BREACH 0 warning");
        }
    }
}
