package dev.belfry.engine.alerting.daemon;

import static dev.belfry.engine.alerting.daemon.TestNode.DEEP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.daemon.view.Why;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
    private static final String TENANTS = """
            monitors:
              - name: deep
                for_each: {query: 'select tenant, most from tenants'}
                which: {table: queues, where: 'name = ${tenant}'}
                what: {measure: max(depth), above: '${most}'}
                who: [pager]
                every: 1m
            """;

    @TempDir
    Path home;

    private TestNode node;

    @AfterEach
    void stop() {
        node.close();
    }

    private void firing(String rules) {
        node = new TestNode(home, rules).depths("a,50");
        assertThat(node.look()).containsExactly("trigger pager a");
    }

    @Test
    void aRestartNeitherPagesAgainNorResetsATimer() {
        node = new TestNode(home, DEEP + "    for: 3m\n    escalate: {after: 2m, who: [backup]}").depths("a,50");
        assertThat(node.look()).isEmpty();
        assertThat(node.minute()).isEmpty();
        assertThat(node.restart().minute()).isEmpty();
        assertThat(node.restart().minute()).containsExactly("trigger pager a");
        assertThat(node.restart().minute()).isEmpty();
        assertThat(node.restart().minute()).containsExactly("trigger backup a");
    }

    @Test
    void whatFiresAndClearsDuringAnOutageArrivesInOrderAfterARestart() {
        node = new TestNode(home, DEEP).depths("a,50");
        node.world().receiver = message -> new SendResult.RetryLater("HTTP 500");
        node.look();
        node.depths("a,1").minute();
        node.restart().world().receiver = node.world()::accept;
        assertThat(node.minute()).containsExactly("trigger pager a", "resolve pager a");
    }

    @Test
    void aDeletedMonitorResolvesWithItsReason() throws IOException {
        firing(DEEP);
        node.write("rules/other.yaml", "monitors: []");
        Files.delete(home.resolve("rules/rules.yaml"));
        assertThat(node.reload().minute()).containsExactly("resolve pager a");
        assertThat(node.last().summary()).endsWith("the monitor was removed");
        assertThat(node.engine().alertState().runs().committed()).isEmpty();
    }

    @Test
    void aFileSavedInPiecesResolvesNothing() {
        firing(DEEP);
        assertThat(node.reload("monitors: []").look()).isEmpty();
        assertThat(node.reload(DEEP).minute()).isEmpty();
    }

    @Test
    void aBrokenFileKeepsItsLastGoodVersionAcrossARestart() {
        firing(DEEP);
        assertThat(node.reload(DEEP.replace("above", "abvoe")).minute())
                .containsExactly("trigger ops belfry:rule-file-broken");
        assertThat(node.last().summary()).contains("rules.yaml:4", "abvoe");
        assertThat(node.restart().depths("a,50", "b,50").minute()).containsExactly("trigger pager b");
        assertThat(node.reload(DEEP).minute()).containsExactly("resolve ops belfry:rule-file-broken");
    }

    @Test
    void aMissingRulesFolderIsAnErrorAndNoDeletion() throws IOException {
        firing(DEEP);
        Files.move(home.resolve("rules"), home.resolve("elsewhere"));
        assertThat(node.restart().minute()).containsExactly("trigger ops belfry:rule-file-broken");
        assertThat(node.depths("a,1").minute()).containsExactly("resolve pager a");
    }

    @Test
    void aMonitorThatAChangedConfigurationBreaksIsNotResolved() throws IOException {
        firing(DEEP);
        node.write("belfry.yaml", Files.readString(home.resolve("belfry.yaml")).replace("pager:", "renamed:"));
        assertThat(node.restart().minute()).containsExactly("trigger ops belfry:rule-file-broken");
        assertThat(node.engine().alertState().alertsByMonitor().get("deep").alerts())
                .hasSize(1);
    }

    @Test
    void aDailyMonitorThatFailedIsTriedAgainLongBeforeTomorrow() throws IOException {
        node = new TestNode(home, DEEP.replace("every: 1m", "cron: 1 10 * * *"));
        Files.delete(home.resolve("queues.csv"));
        assertThat(node.minute()).isEmpty();
        assertThat(node.depths("a,50").minute()).containsExactly("trigger pager a");
    }

    @Test
    void aCronRunMissedInDowntimeIsMadeOnceAtItsOwnInstant() {
        node = new TestNode(home, DEEP.replace("every: 1m", "cron: 1 10 * * *"));
        node.minute();
        node.world().now = Instant.parse("2026-03-05T15:00:00Z");
        assertThat(node.depths("a,50").restart().look()).containsExactly("trigger pager a");
        assertThat(node.last().since()).isEqualTo("2026-03-05T10:01:00Z");
    }

    @Test
    void aVanishedKeyIsStillJudgedAfterARestart() {
        node = new TestNode(home, DEEP.replace("max(depth), above: 10", "count(*), below: 1")).depths("a,1", "b,1");
        node.minute();
        assertThat(node.depths("a,1").restart().minute()).containsExactly("trigger pager b");
    }

    @Test
    void aRowOnboardsAndOffboardsATenant() {
        node = new TestNode(home, TENANTS).depths("a,50", "b,50").write("tenants.csv", "tenant,most\na,10\n");
        assertThat(node.minute()).containsExactly("trigger pager a");
        assertThat(node.write("tenants.csv", "tenant,most\nb,10\n").minute()).containsExactly("trigger pager b");
        assertThat(node.minutes(2)).singleElement().asString().endsWith("resolve pager a");
    }

    @Test
    void aBadRowOrAnEmptyTableOffboardsNobody() {
        node = new TestNode(home, TENANTS).depths("a,50", "b,50").write("tenants.csv", "tenant,most\na,10\n");
        node.minute();
        assertThat(node.write("tenants.csv", "tenant,most\n").minute())
                .containsExactly("trigger ops belfry:for-each-broken");
        assertThat(node.write("tenants.csv", "tenant,most\na,ten\nb,10\n")
                        .restart()
                        .minute())
                .containsExactly("trigger pager b", "update ops belfry:for-each-broken");
        assertThat(node.write("tenants.csv", "tenant,most\na,10\nb,10\n").minute())
                .containsExactly("resolve ops belfry:for-each-broken");
    }

    @Test
    void aFailingActionPagesAtOnceAndIsOnTheTimeline() {
        node = new TestNode(home, DEEP + "    then: {run: restart, wait: 10m, max: 2}").depths("a,50");
        node.world().receiver = message -> message.to().equals("restart")
                ? new SendResult.RetryLater("HTTP 503")
                : node.world().accept(message);
        assertThat(node.look()).containsExactly("trigger pager a");
        assertThat(Views.of(node.engine(), Caller.OPERATOR)
                        .why(Selector.of("deep"), 20)
                        .timeline())
                .extracting(Why.Moment::text)
                .containsSubsequence(
                        "running restart, attempt 1 of 2", "restart failed: HTTP 503", "trigger to pager: delivered");
    }

    @Test
    void aRejectedPageReachesTheOperatorsAndCanBeRetried() {
        node = new TestNode(home, DEEP).depths("a,50");
        node.world().receiver = message -> message.to().equals("pager")
                ? new SendResult.Rejected("HTTP 400")
                : node.world().accept(message);
        node.look();
        assertThat(node.look()).containsExactly("trigger ops belfry:destination-failing");
        assertThat(node.last().summary()).contains("The pages of deep have not arrived.");
        node.world().receiver = node.world()::accept;
        node.engine().controls(Caller.OPERATOR).retryAll(null);
        assertThat(node.look()).containsExactly("trigger pager a");
        assertThat(node.look()).containsExactly("resolve ops belfry:destination-failing");
    }

    @Test
    void aFullDiskIsToldDirectlyAndLosesNoBreach() {
        node = new TestNode(home, DEEP);
        node.look();
        refuseWritesOf("%");

        assertThat(node.depths("a,50").minute()).isEmpty();
        assertThat(node.minute()).containsExactly("trigger ops belfry:state-unwritable");
        assertThat(node.engine().health().unreadiness()).isPresent();
        assertThat(node.engine().health().isMakingProgress()).isFalse();

        takeWritesAgain();
        assertThat(node.minute()).containsExactly("trigger pager a");
        assertThat(node.engine().health().unreadiness()).isEmpty();
        assertThat(node.minute()).containsExactly("resolve ops belfry:state-unwritable");
    }

    @Test
    void aDiskThatStillTakesSmallWritesIsToldOfAndResolvedAtAStop() {
        node = new TestNode(home, DEEP);
        node.look();
        refuseWritesOf("books");
        assertThat(node.depths("a,50").minute()).isEmpty();
        node.world().now = node.world().now.plusSeconds(30);
        assertThat(node.look()).isEmpty();
        node.world().now = node.world().now.plusSeconds(30);
        node.engine().run(node.engine().inForce().slots().iterator().next(), node.world().now);
        assertThat(node.look()).containsExactly("trigger ops belfry:state-unwritable");

        takeWritesAgain();
        assertThat(node.restart().look()).containsExactly("resolve ops belfry:state-unwritable", "trigger pager a");
    }

    @Test
    void aFullDiskThatIsMendedWhileTheDaemonIsStoppedIsResolvedByTheNextStart() {
        node = new TestNode(home, DEEP);
        node.look();
        refuseWritesOf("%");
        assertThat(node.minutes(2)).containsExactly("10:02 trigger ops belfry:state-unwritable");
        String dedupKey = node.last().dedupKey();

        node.close();
        Path file = ((Config.StateFolder) node.engine().config().state().get())
                .folder()
                .resolve("belfry.db");
        Jdbi.create("jdbc:sqlite:" + file).useHandle(handle -> handle.execute("drop trigger no_room"));

        assertThat(node.start().look()).containsExactly("resolve ops belfry:state-unwritable");
        assertThat(node.last().dedupKey()).isEqualTo(dedupKey);
        assertThat(node.restart().look()).isEmpty();
    }

    private void refuseWritesOf(String maps) {
        node.engine()
                .store()
                .database()
                .change(handle ->
                        handle.execute("create trigger no_room before insert on documents when new.shelf like '" + maps
                                + "' begin select raise(fail, 'disk is full'); end"));
    }

    private void takeWritesAgain() {
        node.engine().store().database().change(handle -> handle.execute("drop trigger no_room"));
    }

    @Test
    void aVeryLongKeyIsReadBackAfterARestart() {
        node = new TestNode(home, DEEP).depths("k".repeat(60_000) + ",50");
        assertThat(node.look()).hasSize(1);
        assertThat(node.restart().minute()).isEmpty();
    }

    @Test
    void damagedStateIsRefusedInPlainWords() {
        firing(DEEP);
        node.engine()
                .store()
                .database()
                .change(handle -> handle.execute("update documents set body = '{' where shelf = 'books'"));
        assertThatThrownBy(node::restart)
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("damaged", "deep", "backup");
    }

    @Test
    void aClockThatWasAYearAheadKeepsNoAlertPending() {
        node = new TestNode(home, DEEP + "    for: 1m").depths("a,50");
        Instant right = node.world().now;
        node.world().now = right.plus(Duration.ofDays(365));
        assertThat(node.look()).isEmpty();

        node.world().now = right;
        assertThat(node.minute()).isEmpty();
        assertThat(node.minute()).containsExactly("trigger pager a");
    }

    @Test
    void retentionDropsHistoryAndNothingThatIsOpen() {
        firing(DEEP + "    repeat: never");
        node.depths("a,50", "b,50").minute();
        node.depths("a,50", "b,1").minute();
        node.world().now = node.world().now.plus(Duration.ofDays(91));
        node.engine().prune();
        assertThat(node.engine().store().timeline().ofMonitor("deep", entry -> true, 100))
                .extracting(entry -> entry.key() + " " + entry.kind())
                .containsExactly("name=a FIRED", "name=a TOLD");
        assertThat(node.depths("a,1").minute()).containsExactly("resolve pager a");
    }

    @Test
    void aReportGoesOutOnceAlsoWhenItsInstantPassedInDowntime() {
        node = new TestNode(
                home, "reports: [{name: queues, cron: 1 10 * * *, window: 1d, which: {table: queues}, who: [backup]}]");
        assertThat(node.minute()).containsExactly("report backup");
        assertThat(node.last().tables().get(0).rows()).containsExactly(List.of("a", "0"));
        assertThat(node.restart().minute()).isEmpty();
        node.world().now = Instant.parse("2026-03-05T15:00:00Z");
        assertThat(node.restart().look()).containsExactly("report backup");
    }

    @Test
    void aReportThatMeetsAFullDiskGoesOutAfterIt() {
        node = new TestNode(
                home, "reports: [{name: queues, cron: 1 10 * * *, window: 1d, which: {table: queues}, who: [backup]}]");
        refuseWritesOf("%");
        assertThat(node.minute()).isEmpty();

        takeWritesAgain();
        assertThat(node.minute()).containsExactly("report backup");
    }

    @Test
    void aSecondDaemonOnTheSameStateIsRefused() {
        node = new TestNode(home, DEEP);
        assertThatThrownBy(() -> new TestNode(home, DEEP)).isInstanceOf(StoreException.class);
    }
}
