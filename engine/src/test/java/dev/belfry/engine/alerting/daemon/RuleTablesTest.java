package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.querying.source.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On PostgreSQL, with the table of the manual's example. */
class RuleTablesTest {
    private static final String CONFIG = """
            operators: [ops]
            sources:
              db: {type: postgres, url: '%s'}
            destinations: {ops: {type: log}, ads-pager: {type: log}}
            teams:
              ads: {sources: [db], destinations: [ads-*], who: [ads-pager]}
            rule_tables:
              self-service: {source: db, team: ads, query: select * from ops.monitors}
            """;
    private static final String DEEP =
            "('deep', '{table: queues, by: [name]}', E'measure: max(depth)\\r\\nabove: 10', '1m')";
    private static final String INSERT = "insert into ops.monitors (name, which, what, every) values ";
    private static final String BROKEN = "trigger ads-pager belfry:rule-file-broken";

    private final String url = TestPostgres.newDatabase();
    private TestNode node;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        sql(Files.readString(Path.of("../examples/teams/monitors.sql")));
        sql("truncate ops.monitors; create table queues as select 'banners' as name, 50 as depth");
        node = new TestNode(home, "monitors: []")
                .write("belfry.yaml", CONFIG.formatted(url))
                .restart();
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void aRowIsAMonitorOfItsTeamFromItsInsertToItsDelete() {
        assertThat(node.minute()).isEmpty();

        sql(INSERT + DEEP + ", " + DEEP.replace("deep", "calm").replace("10", "99"));
        sql("update ops.monitors set description = 'Ads: \"banners\" #1 \\ are stuck'");
        assertThat(node.minute()).containsExactly("trigger ads-pager banners");
        assertThat(node.last().description()).isEqualTo("Ads: \"banners\" #1 \\ are stuck");

        sql("delete from ops.monitors where name = 'deep'");
        node.minute();
        assertThat(node.minute()).containsExactly("resolve ads-pager banners");
        assertThat(audit())
                .containsExactly(
                        "removed rule table self-service, row deep",
                        "added rule table self-service, row deep",
                        "added rule table self-service, row calm");
    }

    @Test
    void aBadRowFailsAloneAndKeepsItsLastGoodVersion() {
        sql(INSERT + DEEP + ", ('wrong', '{table: queues', '{}', null)");
        assertThat(node.minute()).containsExactlyInAnyOrder("trigger ads-pager banners", BROKEN);

        sql("update ops.monitors set who = '[ops]' where name = 'deep'");
        node.minute();

        assertThat(node.restart().minute()).noneMatch(heard -> heard.startsWith("resolve") || heard.contains(" ops"));
        assertThat(node.engine().inForce().monitorIndex().names()).containsExactly("deep");
        assertThat(views().status().ruleErrors())
                .anyMatch(error ->
                        error.startsWith("rule table self-service, row deep: the team ads may not send to ops"))
                .anyMatch(error -> error.startsWith("rule table self-service, row wrong: "));
    }

    @Test
    void aFailedOrSuddenlyEmptyReadKeepsTheRows() {
        sql(INSERT + DEEP);
        node.minute();

        sql("alter table ops.monitors rename to gone");
        assertThat(node.minute()).containsExactly(BROKEN);
        sql("alter table ops.gone rename to monitors; truncate ops.monitors");
        node.minute();
        assertThat(views().status().ruleErrors()).singleElement().asString().contains("suddenly has no rows");
        assertThat(node.restart().minute()).isEmpty();

        sql(INSERT + DEEP);
        assertThat(node.minute()).containsExactly("resolve ads-pager belfry:rule-file-broken");
        assertThat(views().alerts(Selector.of("deep"))).hasSize(1);
    }

    @Test
    void newRowsLeaveABrokenFileBrokenAndChangedFilesLeaveTheRows() {
        node.write("rules/ads/r.yaml", "monitors: [{name: other, which: {table: queues}, what: {sql: depth < 0}}]")
                .reload();
        node.write("rules/ads/r.yaml", "monitors: 1").reload();
        assertThat(node.look()).containsExactly(BROKEN);

        sql(INSERT + DEEP);
        for (int minute = 0; minute < 15; minute++) {
            node.minute();
        }
        assertThat(views().status().ruleErrors()).singleElement().asString().startsWith("ads/r.yaml");

        node.write("rules/ads/r.yaml", "monitors: []").reload();
        assertThat(node.engine().inForce().monitorIndex().names()).containsExactly("deep");
        assertThat(audit())
                .containsExactly(
                        "changed ads/r.yaml (other)",
                        "added rule table self-service, row deep",
                        "broke ads/r.yaml",
                        "added ads/r.yaml (other)");
        assertThat(views().audit("", Long.MAX_VALUE, 2))
                .map(entry -> entry.who() + ", through " + entry.via())
                .containsExactly(
                        "the team ads, through the rules folder, in a file of " + System.getProperty("user.name"),
                        "the team ads, through a rule table");
    }

    private Views views() {
        return Views.of(node.engine(), new Caller(Caller.Role.MEMBER, "a test", null, Set.of("ads")));
    }

    private List<String> audit() {
        return views().audit("", Long.MAX_VALUE, 10).stream()
                .map(entry -> entry.action() + " " + entry.subject())
                .toList();
    }

    private void sql(String sql) {
        TestPostgres.execute(url, sql);
    }
}
