package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.engine.querying.criteria.slo.SloDay;
import dev.belfry.engine.querying.criteria.slo.SloReport;
import dev.belfry.engine.querying.plan.Warehouse.Kind;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

/** Rows and shares that lie exactly on an edge of a freshness objective. */
class SloEdgesTest {
    private static final String RULE =
            "which: {table: runs, time: ts, by: job}, what: {slo: {freshness: 6h, objective: 50%}}";
    private static final LocalDate FIRST = LocalDate.of(2024, 3, 1);

    @Test
    void aLateRunAtMidnightCountsOnItsOwnDayAndTheObjectiveItselfIsMet() {
        try (var runs =
                runs("('a', '2024-03-01 00:00+00'), ('a', '2024-03-02 00:00+00'), ('a', '2024-03-02 12:00+00')")) {
            SloReport report = runs.report(FIRST, FIRST.plusDays(2), Chronicle.time("2024-03-05 00:00"));

            assertThat(report.days())
                    .extracting(SloDay::minutes, SloDay::goodMinutes, SloDay::lateRuns, SloDay::met)
                    .containsExactly(tuple(1440, 360, 0, false), tuple(1440, 720, 2, true), tuple(1440, 0, 0, false));
            SloReport.Total total = report.totals().get(0);
            assertThat(total)
                    .extracting("days", "daysMissed", "minutes", "goodMinutes", "lateRuns")
                    .containsExactly(3, 2, 4320L, 1080L, 2L);
            assertThat(total.share()).isEqualByComparingTo("0.25");
            assertThat(total.budgetLeft()).isEqualByComparingTo("-1080");
        }
    }

    @Test
    void aKeyIsJudgedFromTheInstantOfItsFirstRow() {
        try (var runs = runs("('a', '2024-03-01 08:00+00')")) {
            assertThat(runs.at("2024-03-01 08:00")).containsExactly("job=a OK 1");
        }
    }

    @Test
    void theMinutesBeforeTodaysFirstRowAreBadForAKeyThatHasOlderRows() {
        String rule = RULE.replace("by: job", "where: job = 'a'");
        try (var runs = runs("('a', '2020-01-01 00:00+00'), ('a', '2024-03-01 12:30+00')")) {
            // 50 of the 800 minutes from 00:00 through 13:19, which leaves 750 against a budget of 720.
            assertThat(runs.rule(rule).at("2024-03-01 13:19")).containsExactly("BREACH 0.0625");
        }
    }

    @Test
    void aGapOfExactlyTheLimitIsNotLateEvenAcrossAChangeOfTheClocks() {
        String table =
                "create table runs as select 'a' as job, unnest([timestamp '2024-03-31 00:00', '2024-03-31 07:00']) as ts";
        try (var runs = new Chronicle(Kind.DUCKDB, table, RULE.replace("by: job", "zone: Europe/Paris"))) {
            assertThat(runs.report(FIRST.plusDays(30), FIRST.plusDays(30), Chronicle.time("2024-04-02 00:00"))
                            .days())
                    .extracting(SloDay::goodMinutes, SloDay::lateRuns)
                    .containsExactly(tuple(660, 0));
        }
    }

    private static Chronicle runs(String rows) {
        return new Chronicle(
                Kind.DUCKDB, "create table runs(job text, ts timestamptz); insert into runs values " + rows, RULE);
    }
}
