package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Severity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TrendTest {
    private static final String RUNS = """
            create table runs as select job, date '2024-03-01' + cast(d as integer) as day, case job
                when 'slower' then 100 + d
                when 'edge' then 108 + d
                when 'faster' then 100 - 2 * d
                when 'outlier' then case when d = 27 then 9000 else 100 end
                when 'young' then case when d > 20 then 10 * d end
                else d end as seconds
              from generate_series(0, 27) days(d),
                (values ('slower'), ('edge'), ('faster'), ('outlier'), ('young'), ('zero')) jobs(job);
            delete from runs where seconds is null;
            """;
    private static final String RULE =
            "which: {table: runs, time: day, %s}, what: {measure: avg(seconds), per: 1d, trend: {over: 28d, %s}}";

    @ParameterizedTest
    @EnumSource
    void aSteadyChangePastTheLimitIsATrendAndOneOutlierIsNone(Kind kind) {
        try (var runs = new Chronicle(kind, RUNS, RULE.formatted("by: job", "rises: 25%"))) {
            assertThat(runs.at("2024-03-29 08:00"))
                    .containsExactly(
                            "job=edge OK 0.25",
                            "job=faster OK -0.54",
                            "job=outlier OK 0",
                            "job=slower BREACH 0.27",
                            "job=young NO_DATA",
                            "job=zero BREACH");
        }
    }

    @Test
    void aFallHasItsOwnLimitsAndExplainsItself() {
        String rule = RULE.formatted("where: job = 'faster'", "falls: {warning: 50%, critical: 60%}");
        try (var runs = new Chronicle(Kind.DUCKDB, RUNS, rule)) {
            Verdict verdict = runs.verdicts(Chronicle.time("2024-03-29 08:00")).get(0);
            assertThat(verdict.severity()).isEqualTo(Severity.WARNING);
            assertThat(verdict.evidence().get().message())
                    .isEqualTo(
                            "avg(seconds) has fallen 54% over the 28d up to 2024-03-28: its trend runs from 100 to 46;"
                                    + " the limit is 50%");
        }
    }
}
