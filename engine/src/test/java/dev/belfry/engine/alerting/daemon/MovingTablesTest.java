package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Status;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.source.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way in which a table moves, at default settings. */
class MovingTablesTest extends NodeScenario {
    private static final String FAILED = "name: m, " + JOBS + ", what: {sql: status = 'failed', window: %s}";

    private String summary() {
        return node.last().items().get(0).toString();
    }

    @Test
    void aLateRowPagesAtTheNextRunSaysHowLateAndStaysOpenForAWindow() {
        start(FAILED.formatted("2m")).minutes(10);
        node.runs("10:07,load,failed");
        assertThat(node.minute()).containsExactly("trigger pager load");
        assertThat(summary()).contains("the data came up to 4m late");
        assertThat(node.restart().minutes(130)).containsExactly("10:13 resolve pager load");
        assertThat(Views.of(node.engine(), Caller.OPERATOR).status().late())
                .containsExactly(new Status.Late("m", "db", 240));
    }

    @Test
    void aLateRowPagesAlthoughTheSqlReadsTheClock() {
        start("name: m, " + JOBS + ", what: {sql: status = 'failed' and ts > now() - interval 100 year, window: 2m}")
                .minutes(10);
        node.runs("10:07,load,failed");
        assertThat(node.minute()).containsExactly("trigger pager load");
    }

    /** The database's own clock is long after the test's, so by it every row is old. */
    @Test
    void anEarlierWindowThatIsInBreachOnlyByTheClockOfTodayPagesNobody() {
        start("name: m, " + JOBS + ", what: {sql: ts < now() - interval 1 hour, window: 2m}")
                .minutes(10);
        node.runs("10:07,load,running");
        assertThat(node.minutes(60)).isEmpty();
    }

    @Test
    void aTableThatHasShownALaterRowIsReadThatFarBackAtEachRun() {
        start(FAILED.formatted("2m")).minutes(40);
        node.runs("10:10,first,failed");
        assertThat(node.minutes(25)).containsExactly("11:00 trigger pager first", "11:02 resolve pager first");
        node.runs("10:10,first,failed", "10:30,second,failed");
        assertThat(node.minute()).containsExactly("trigger pager second");
    }

    @Test
    void theFirstEvaluationPagesOnlyForItsOwnWindowAndABackfillForNothing() {
        start().runs("09:50,before,failed");
        assertThat(node.reload(rules(FAILED.formatted("2m"))).minutes(61)).isEmpty();
        node.at("2026-03-04T10:00:00Z");
        node.runs("09:50,before,failed", "10:30,backfill,failed");
        assertThat(node.minutes(61)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"14, 10:05", "22, 10:16"})
    void aRowFromJustBeforeTheFirstWindowIsNotTakenForALateOne(int startMinute, String rowTime) {
        start().minutes(startMinute);
        node.runs(rowTime + ",before,failed");
        node.reload(rules(FAILED.formatted("2m") + ", every: 15m"));
        assertThat(node.minutes(70)).isEmpty();
    }

    @Test
    void aFailureThatStaysOpenForDaysLetsNoBackfillPage() {
        start(FAILED.formatted("2m, latest: true")).runs("10:00,open,failed");
        assertThat(node.minute()).containsExactly("trigger pager open");
        node.at("2026-03-05T09:00:00Z");
        assertThat(node.runs("10:00,open,failed", "11:00,backfill,failed").minutes(2))
                .isEmpty();
    }

    @Test
    void aLowerLimitPagesNobodyForWindowsThatAreOver() {
        String rule = "name: m, " + JOBS + ", what: {measure: count(*), window: 2m, above: %s}";
        start(rule.formatted(5)).runs("10:01,a,ok", "10:01,a,ok").minutes(5);
        assertThat(node.reload(rules(rule.formatted(1))).minutes(60)).isEmpty();
    }

    @Test
    void windowsThatPassedDuringDowntimeAreJudgedInOrderAndOnce() {
        start("name: m, " + JOBS + ", what: {measure: count(*), window: 2m, above: 0}")
                .minute();
        node.runs("10:10,load,ok", "10:30,load,ok");
        assertThat(node.at("2026-03-02T10:50:00Z"))
                .containsExactlyInAnyOrder(
                        "trigger pager load", "resolve pager load", "trigger pager load", "resolve pager load");
        assertThat(world.heard.get(0).notification().items().toString())
                .contains("in the window that ended at 2026-03-02 10:11");
        assertThat(node.minutes(15)).isEmpty();
    }

    @Test
    void tooFewRowsAreConfirmedOnceTheTableHasShownThatTheyComeLate() {
        start();
        List<String> heard = new ArrayList<>();
        for (int minute = 0; minute < 40; minute++) {
            // A row a minute, which becomes visible three minutes after its time. The feed stops at 10:25.
            node.runs(IntStream.rangeClosed(-10, Math.min(25, minute - 2))
                    .mapToObj(row -> LocalTime.of(10, 0).plusMinutes(row) + ",feed,ok")
                    .toArray(String[]::new));
            if (minute == 0) {
                node.reload(rules(
                        "name: m, which: {table: runs, time: ts}, what: {measure: count(*), window: 2m, below: 1}"));
            }
            heard.addAll(node.minutes(1));
        }
        assertThat(heard).containsExactly("10:01 trigger pager", "10:02 resolve pager", "10:30 trigger pager");
    }

    @Test
    void aPeriodThatGetsMoreRowsIsJudgedAgain() {
        List<String> rows = new ArrayList<>(IntStream.range(0, 14)
                .mapToObj(period -> LocalTime.of(8, 1).plusMinutes(10L * period) + ",a,ok")
                .toList());
        start().runs(rows.toArray(String[]::new));
        node.reload(
                rules("name: m, " + JOBS + ", what: {measure: count(*), per: 10m, baseline: 2h, alert_on: [high]}"));
        assertThat(node.minutes(12)).isEmpty();
        rows.add("10:09,a,ok");
        assertThat(node.runs(rows.toArray(String[]::new)).minutes(10))
                .containsExactly("10:13 trigger pager a", "10:20 resolve pager a");
        rows.addAll(List.of("09:35,a,ok", "09:36,a,ok"));
        assertThat(node.runs(rows.toArray(String[]::new)).minutes(40)).containsExactly("11:00 trigger pager a");
        assertThat(summary()).contains("09:30", "late");
    }

    @Test
    void rowsThatAreAllFarAheadNameTheZone() {
        start().write("runs.csv", "ts,job,status\n2026-03-02T19:00:00Z,a,ok\n");
        node.reload(rules("name: m, which: {table: runs, time: ts}, what: {freshness: 1h}"))
                .minute();
        assertThat(summary()).contains("its only rows are in the future (2026-03-02 19:00 UTC), so check `zone`");
    }

    @Test
    void aLockMakesAMonitorBrokenOnlyAfterFifteenMinutesAndHoldsNoOtherBack() throws SQLException {
        String url = TestPostgres.newDatabase();
        TestPostgres.execute(url, "create table a as select 1 as n; create table b as select 1 as n");
        start().reconfigure(
                        "{type: duckdb, tables: {queues: queues.csv, tenants: tenants.csv, runs: runs.csv}}",
                        "{type: postgres, url: '" + url + "'}")
                .restart()
                .reload(
                        rules(
                                "name: m, for_each: {query: \"select unnest(array['a', 'b']) as t\"}, which: {table: '${t}'}, what: {measure: max(n), above: 1}"))
                .minute();
        try (Connection holder = new org.postgresql.Driver().connect(url, new Properties())) {
            holder.setAutoCommit(false);
            holder.createStatement().execute("lock table a");
            TestPostgres.execute(url, "update b set n = 2");
            assertThat(node.minute()).containsExactly("trigger pager b");
            assertThat(Views.of(node.engine(), Caller.OPERATOR).status().delayed())
                    .hasSize(1);
            assertThat(node.at("2026-03-02T10:16:00Z")).isEmpty();
            assertThat(node.minute()).singleElement().asString().contains("trigger pager belfry:");
        }
        assertThat(node.minute()).singleElement().asString().contains("resolve pager belfry:");
    }
}
