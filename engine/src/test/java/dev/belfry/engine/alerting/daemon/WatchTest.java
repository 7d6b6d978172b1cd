package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.engine.querying.watch.TableCoverage;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code watch} and {@code tables} in the daemon, on PostgreSQL, as a user that has only SELECT. */
class WatchTest {
    private static final String WATCH = """
            monitors:
              - {name: all, which: {tables: ["raw.*"]}, what: {watch: [freshness, volume, schema]}, who: [pager], every: 1m}
            """;

    private final String url = TestPostgres.newDatabase();
    private final String user = "watcher_" + url.replaceAll(".*/|\\?.*", "");

    @TempDir
    Path home;

    private TestNode node;

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void aDroppedColumnPagesThroughARestartAndARenameUntilItIsAccepted() {
        start(WATCH, "create table raw.\"Odd. \"\"Name\"\"\" (id int, amount int, note text)");
        String table = "raw.\"Odd. \"\"Name\"\"\"";
        sql("alter table " + table + " add extra date");
        assertThat(node.minute()).isEmpty();
        assertThat(views().why(Selector.of("all"), 9).toString()).contains("extra (date) was added");

        node.restart();
        sql("drop table " + table + "; create table " + table + " (id int, note text, extra date)");
        assertThat(node.minute()).containsExactly("trigger pager " + table + "/schema");
        node.reload(WATCH.replace("name: all", "name: renamed"));
        assertThat(minutes(2)).noneMatch(heard -> heard.startsWith("resolve"));

        acknowledge();
        sql("alter table " + table + " drop note");
        assertThat(minutes(1)).as("a change that nobody was told of").anyMatch(heard -> heard.startsWith("trigger"));
        acknowledge();
        assertThat(minutes(2)).anyMatch(heard -> heard.startsWith("resolve"));
        assertThat(views().coverage().tables().get(0).changes()).hasSize(3);
    }

    @Test
    void anEmptiedTablePagesAtItsSecondEvaluationAndAResetCounterNever() {
        start(WATCH, "create table raw.a as select generate_series(1, 500) n; create table raw.b as table raw.a");

        sql("select pg_stat_reset()");
        sql("insert into raw.b values (1)");
        assertThat(minutes(3)).isEmpty();
        sql("analyze");
        assertThat(minutes(1)).isEmpty();

        sql("delete from raw.a");
        assertThat(node.minute()).isEmpty();
        assertThat(node.minute()).containsExactly("trigger pager raw.a/volume");
        assertThat(node.last().summary()).contains("empty", "500");
        sql("insert into raw.a table raw.b");
        assertThat(node.minute()).containsExactly("resolve pager raw.a/volume");
    }

    @Test
    void aLossWaitsForATransactionThatIsLoadingTheTable() throws SQLException {
        start(WATCH, "create table raw.a as select generate_series(1, 500) n");
        sql("truncate raw.a");
        try (Connection loader = new org.postgresql.Driver().connect(url, new Properties())) {
            loader.setAutoCommit(false);
            loader.createStatement().execute("insert into raw.a select generate_series(1, 500)");
            assertThat(minutes(4)).isEmpty();

            loader.rollback();
            assertThat(node.minute()).containsExactly("trigger pager raw.a/volume");
        }
    }

    @Test
    void aMigrationOfManyTablesIsOnePage() {
        start(WATCH, each(200, "create table raw.t%d (id int, amount int);"));
        sql(each(12, "alter table raw.t%d drop amount;"));
        List<String> heard = minutes(1);
        sql(each(200, "alter table raw.t%d drop if exists amount;"));
        heard.addAll(minutes(2));
        assertThat(heard).filteredOn(line -> line.startsWith("trigger")).hasSize(1);
    }

    @Test
    void aLostGrantIsOneAlertForTheOperatorsAndOneForbiddenTableIsNone() {
        start(WATCH, each(8, "create table raw.t%d (id int);"));
        sql("revoke select on raw.t1 from " + user);
        assertThat(minutes(3)).isEmpty();
        assertThat(views().coverage().tables())
                .filteredOn(table -> table.state() == TableCoverage.State.UNREADABLE)
                .hasSize(1);

        sql("revoke usage on schema raw from " + user);
        assertThat(minutes(4)).containsExactly("trigger ops belfry:monitor-broken");
        sql("grant usage on schema raw to " + user);
        assertThat(minutes(2)).containsExactly("resolve ops belfry:monitor-broken");
    }

    @Test
    void aGlobThatMatchesNothingNamesTheNearestSchemasAndBlindsNoOther() {
        start(
                WATCH.replace("\"raw.*\"", "\"raw.*\", \"mart.*\""),
                "create table raw.t (n int); create schema marts; create table marts.t (n int)");
        sql("drop table raw.t; create table raw.u (n int)");
        assertThat(minutes(2)).contains("trigger ops belfry:monitor-broken", "trigger pager raw.t/schema");
        assertThat(views().status().failing().get(0).cause()).contains("\"mart.*\" matches no table", "are marts, raw");
    }

    @Test
    void aLoadTimeGivesARhythmFromTheFirstEvaluation() {
        start(WATCH, """
                create table raw.hourly as select t as _loaded_at from generate_series(
                  timestamptz '2026-02-01 00:50Z', '2026-03-02 09:50Z', '1 hour') t""");
        assertThat(views().coverage().tables().get(0).rhythm()).contains("1h");

        node.world().now = node.world().now.plus(Duration.ofHours(5));
        assertThat(node.minute()).containsExactly("trigger pager raw.hourly/freshness");
        assertThat(node.last().summary()).contains("no change since 2026-03-02 09:50");
        sql("insert into raw.hourly values (now())");
        assertThat(node.minute()).containsExactly("resolve pager raw.hourly/freshness");
    }

    @Test
    void anotherCriterionGetsAnInstanceForEachTableThatHasItsColumns() {
        start(
                "monitors: [{name: m, which: {tables: [RAW.*]}, what: {sql: \"amount < 0 and cast(id as text) <> 'x'\"}, who: [pager], every: 1m}]",
                "create table raw.a (id int, amount int); create table raw.b (id int, text text)");
        sql("create table raw.\"C c\" as select 1 id, -1 amount");
        assertThat(node.minute()).containsExactly("trigger pager raw.C c");
        assertThat(node.engine().inForce().monitorIndex().all()).hasSize(2);
    }

    private void start(String rules, String setUp) {
        sql("create role %1$s login; create schema raw; grant usage on schema raw to %1$s;".formatted(user)
                + "alter default privileges grant select on tables to " + user + ";" + setUp);
        node = new TestNode(home, new TestNode.World(), "", "monitors: []");
        node.write("belfry.yaml", """
                operators: [ops]
                sources: {db: {type: postgres, url: '%s'}}
                destinations: {pager: {type: webhook, url: 'http://127.0.0.1:9'}, ops: {type: log}}
                """.formatted(url.replace("user=postgres", "user=" + user)))
                .write("rules/rules.yaml", rules)
                .restart();
        assertThat(node.minute()).isEmpty();
    }

    /** A session's counts would otherwise be reported a moment after it ends. */
    private void sql(String statements) {
        TestPostgres.executeAndReport(url, statements);
    }

    private List<String> minutes(int count) {
        List<String> heard = new ArrayList<>();
        IntStream.range(0, count).forEach(minute -> heard.addAll(node.minute()));
        return heard;
    }

    private void acknowledge() {
        assertThat(node.engine().controls(Caller.OPERATOR).acknowledge(Selector.of("*"), "someone"))
                .hasSize(1);
    }

    private Views views() {
        return Views.of(node.engine(), Caller.OPERATOR);
    }

    private static String each(int count, String statement) {
        return IntStream.range(0, count).mapToObj(statement::formatted).collect(Collectors.joining());
    }
}
