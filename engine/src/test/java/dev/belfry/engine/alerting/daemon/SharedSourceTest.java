package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.source.TestPostgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two teams on one PostgreSQL source. A slow rule calls a function that returns only when the test lets it. */
class SharedSourceTest {
    private static final String CONFIG = """
            operators: [ops]
            sources:
              db: {type: postgres, url: '%s'}
            destinations: {ops: {type: log}, ads-pager: {type: log}, hr-pager: {type: log}}
            teams:
              ads: {sources: [db], destinations: [ads-*], who: [ads-pager], min_every: 1s, budget: 1s}
              hr: {sources: [db], destinations: [hr-*], who: [hr-pager], min_every: 1s, budget: 1h}
            """;
    private static final String TABLES = """
            create table queues as select 'banners' as name, 0 as depth;
            create table others as select * from queues;
            create table gate as select true as open;
            create function held(n int) returns int language plpgsql as $$ begin
              while not (select open from gate) loop perform pg_sleep(0.02); end loop;
              return n;
            end $$""";
    private static final String RULE =
            "  - {name: %s, which: {table: %s, by: [name]}, what: {measure: '%s', above: 10}, every: 10s}\n";

    private final String url = TestPostgres.newDatabase();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private TestNode node;

    @BeforeEach
    void start(@TempDir Path home) {
        sql(TABLES);
        node = new TestNode(home, "monitors: []")
                .write("belfry.yaml", CONFIG.formatted(url))
                .restart();
    }

    @AfterEach
    void stop() {
        sql("update gate set open = true");
        threads.shutdown();
        node.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"others", "queues"})
    void aTeamIsPagedWhileAnothersRuleHangsOnItsOwnTableOrInAMergedStatement(String table) throws Exception {
        rules(RULE.formatted("ads-slow", table, "max(held(depth))"), RULE.formatted("hr-deep", "queues", "max(depth)"));
        node.minute();
        node.world().aside = threads;
        sql("update gate set open = false; update queues set depth = 50; update others set depth = 50");

        assertThat(roundUntilHeard()).containsExactly("trigger hr-pager banners");
        sql("update queues set depth = 0");
        // From now on the quick monitors are not made to wait at all, so the round ends without a tick.
        threads.submit(this::round).get(30, TimeUnit.SECONDS);
        assertThat(node.look()).containsExactly("resolve hr-pager banners");

        sql("update queues set depth = 50; update gate set open = true");
        assertThat(untilHeard()).contains("trigger ads-pager banners");
    }

    @Test
    void aForEachQueryThatHangsDelaysNoOtherTeam() {
        rules(
                "  - {name: ads-each, for_each: {query: select held(1) as n}, which: {table: others}, what: {sql: depth > 99}, every: 10s}\n",
                RULE.formatted("hr-deep", "queues", "max(depth)"));
        node.minute();
        node.world().aside = threads;
        sql("update gate set open = false; update queues set depth = 50");

        assertThat(roundUntilHeard()).containsExactly("trigger hr-pager banners");
    }

    @Test
    void aMergedStatementThatFailsShowsNoTeamTheOthersRowsOrSql() {
        rules(
                RULE.formatted("ads-cast", "queues", "max(cast(name as int))"),
                RULE.formatted("hr-deep", "queues", "max(depth)") + RULE.formatted("hr-typo", "queues", "max(salary)"));
        node.minute();
        node.minute();

        assertThat(views("ads").status().failing())
                .singleElement()
                .asString()
                .contains("banners")
                .doesNotContain("salary");
        assertThat(views("hr").status().failing())
                .singleElement()
                .asString()
                .contains("salary")
                .doesNotContain("banners", "cast");
    }

    @Test
    void aMergedStatementIsDividedAndASpentBudgetTellsItsTeamAndStopsNothing() {
        rules(
                RULE.formatted("ads-a", "queues", "max(depth)") + RULE.formatted("ads-b", "queues", "min(depth)"),
                RULE.formatted("hr-deep", "queues", "max(depth)"));
        node.minute();
        double before = views("hr").teams().get(0).today();
        assertThat(before).isPositive();

        node.engine().budgets().charge(node.engine().inForce().monitorIndex().all(), Duration.ofMinutes(5));

        assertThat(node.minute()).containsExactly("trigger ads-pager belfry:budget-spent");
        assertThat(node.last().summary()).contains("budget of 1s", "ads-a", "ads-b");
        node.restart();
        assertThat(views("ads").teams())
                .singleElement()
                .satisfies(ads -> assertThat(ads.today()).isBetween(200.0, 230.0));
        assertThat(views("hr").teams())
                .singleElement()
                .satisfies(hr -> assertThat(hr.today()).isBetween(100.0, 130.0));
        sql("update queues set depth = 50");
        assertThat(node.minute()).hasSize(3).allMatch(heard -> heard.endsWith("banners"));

        node.world().now = node.world().now.plus(Duration.ofHours(14));
        assertThat(node.look()).containsExactly("resolve ads-pager belfry:budget-spent");
        assertThat(views("ads").teams().get(0).yesterday()).isGreaterThan(200);
    }

    private void rules(String ads, String hr) {
        node.write("rules/ads/r.yaml", "monitors:\n" + ads)
                .write("rules/hr/r.yaml", "monitors:\n" + hr)
                .reload();
    }

    private void round() {
        node.world().now = node.world().now.plusSeconds(10);
        node.engine().inForce().slots().forEach(slot -> node.engine().run(slot, node.world().now));
    }

    private List<String> roundUntilHeard() {
        threads.execute(this::round);
        return untilHeard();
    }

    private List<String> untilHeard() {
        for (int looks = 0; looks < 300; looks++) {
            List<String> heard =
                    node.look().stream().filter(one -> !one.contains("budget")).toList();
            if (!heard.isEmpty()) {
                return heard;
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
        return List.of();
    }

    private Views views(String team) {
        return Views.of(node.engine(), new Caller(Caller.Role.MEMBER, "a test", null, Set.of(team)));
    }

    private void sql(String sql) {
        TestPostgres.execute(url, sql);
    }
}
