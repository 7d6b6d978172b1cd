package dev.belfry.engine.alerting.daemon;

import static dev.belfry.engine.alerting.daemon.TestNode.DEEP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.store.TestState;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest {
    private final TestNode.World world = new TestNode.World();
    private TestNode first;
    private TestNode second;

    @BeforeEach
    void start(@TempDir Path home) {
        var server = (Config.StateServer) TestState.POSTGRES.fresh(home);
        String state = "state: {url: '%s'}".formatted(server.url().reveal());
        first = new TestNode(home.resolve("first"), world, state, DEEP).depths("a,50");
        second = new TestNode(home.resolve("second"), world, state, DEEP).depths("a,50");
    }

    @AfterEach
    void stop() {
        first.close();
        second.close();
    }

    private List<String> heard() {
        return world.heard.stream().map(TestNode.Heard::toString).toList();
    }

    @Test
    void anyNodeCarriesOnWhatAnotherBegan() {
        first.look();
        second.look();
        second.minute();
        second.engine().controls(Caller.OPERATOR).acknowledge(Selector.of("deep"), "on-call");
        first.depths("a,1").minute();
        assertThat(heard()).containsExactly("trigger pager a", "acknowledge pager a", "resolve pager a");
    }

    @Test
    void aMonitorWithManyAlertsIsTheSameOnEveryNodeAsItGrowsAndShrinks() {
        for (int keys : List.of(250, 100, 101, 99, 300, 0)) {
            first.depths(IntStream.range(0, 300)
                            .mapToObj(n -> "q" + n + "," + (n < keys ? 50 : 0))
                            .toArray(String[]::new))
                    .minute();
            second.engine()
                    .controls(Caller.OPERATOR)
                    .acknowledge(new Selector("deep", null, Key.of("name", "q" + (keys - 1)), Map.of()), "on-call");
            first.engine().store().state().refresh();
            MonitorAlerts monitorAlerts = first.engine().alertState().alertsOf("deep");

            assertThat(monitorAlerts.alerts()).hasSize(keys);
            assertThat(second.engine().alertState().alertsOf("deep")).isEqualTo(monitorAlerts);
            assertThat(second.restart().engine().alertState().alertsOf("deep")).isEqualTo(monitorAlerts);
        }
    }

    /** These ids are part of the stored format. */
    @Test
    void manyAlertsAreStoredInSlicesAndAnAcknowledgementRewritesOnlyItsOwn() {
        first.depths(IntStream.range(0, 250).mapToObj(n -> "q" + n + ",50").toArray(String[]::new))
                .look();
        assertThat(alertsWrittenLast()).containsExactly("\"deep\"", "\"deep#1\"", "\"deep#2\"");

        Key last =
                first.engine().alertState().alertsOf("deep").alerts().get(249).key();
        first.engine().controls(Caller.OPERATOR).acknowledge(new Selector("deep", null, last, Map.of()), "on-call");
        assertThat(alertsWrittenLast()).containsExactly("\"deep#2\"");
    }

    private List<String> alertsWrittenLast() {
        String query = """
   select id from documents where shelf = 'books'
   and revision = (select max(revision) from documents where shelf = 'books') order by id collate "C\"""";
        return first.engine()
                .store()
                .database()
                .read(handle -> handle.select(query).mapTo(String.class).list());
    }

    @Test
    void nodesWithDifferentFilesDoNotFlap() {
        first.look();
        second.reload(DEEP.replace("deep", "deeper").replace("10", "20"));
        for (int i = 0; i < 3; i++) {
            first.minute();
            second.minute();
        }
        assertThat(world.heard)
                .extracting(message -> message.notification().monitor() + " " + message)
                .containsExactlyInAnyOrder("deep trigger pager a", "deeper trigger pager a", "deep resolve pager a");
    }

    @Test
    void anOldNodeThatRestartsBringsBackItsFilesOnlyOnceNoNodeHasTheNewerOnes() {
        second.reload(DEEP.replace("deep", "deeper")).look();
        first.restart();
        for (int i = 0; i < 10; i++) {
            first.look();
            second.look();
        }
        assertThat(first.engine().inForce().monitorIndex().names()).containsExactly("deeper");

        for (int i = 0; i < 10; i++) {
            first.look();
        }
        assertThat(first.engine().inForce().monitorIndex().names()).containsExactly("deep");
    }

    @Test
    void aVeryLongRowKeyIsStoredAndRemovedLikeAnyOther() {
        String text = new Random(1)
                .ints(960, 0x4e00, 0x9fff)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        String family = """
                  - name: long
                    for_each: {rows: [{a: %s, b: %s}], key: [a, b]}
                    which: {table: queues}
                    what: {measure: max(depth), above: 100}
                    who: [pager]
                    every: 1m
                """.formatted(text.substring(0, 480), text.substring(480));
        assertThat(first.reload(DEEP + family).look()).containsExactly("trigger pager a");
        second.engine().store().state().refresh();
        assertThat(second.engine().alertState().runs().committed()).hasSize(2);

        first.reload(DEEP).minute();
        second.engine().store().state().refresh();
        assertThat(second.engine().alertState().runs().committed()).hasSize(1);
    }

    @Test
    void aStartingNodeLeavesAnothersRefusedConfigurationAlone() {
        first.look();
        first.engine().setConfigRefused(true);
        for (int i = 0; i < 3; i++) {
            first.minute();
            second.restart().look();
        }
        assertThat(heard()).containsExactly("trigger pager a", "trigger ops belfry:config-refused");

        second.minutes(6);
        assertThat(heard()).as("once that node is gone").endsWith("resolve ops belfry:config-refused");
    }

    @Test
    void aFaultLastsUntilNoNodeFindsItAlsoThroughAnOutageOfTheState() {
        first.look();
        first.engine().setConfigRefused(true);
        second.engine().setConfigRefused(true);
        first.look();
        second.look();

        second.engine().setConfigRefused(false);
        second.look();
        world.now = world.now.plus(Duration.ofMinutes(10));
        second.restart().look();
        first.look();
        assertThat(heard()).containsExactly("trigger pager a", "trigger ops belfry:config-refused");

        first.engine().setConfigRefused(false);
        first.look();
        assertThat(heard()).endsWith("resolve ops belfry:config-refused");
    }

    @Test
    void aFileThatIsSavedInPiecesOnOneNodeResolvesNothingOnAnother() {
        first.look();
        second.minute();
        first.reload("monitors: []");
        second.look();
        first.reload(DEEP);
        second.minute();
        assertThat(heard()).containsExactly("trigger pager a");

        first.reload("monitors: []");
        second.minutes(2);
        assertThat(heard()).as("without the node that stored the change").endsWith("resolve pager a");
    }

    @Test
    void theRetryThatAStoppedNodeOwedIsMadeByAnother() {
        String daily = DEEP.replace("every: 1m", "cron: 1 10 * * *");
        second.reload(daily).depths("a,50");
        first.reload(daily).write("queues.csv", "other,columns\n1,2\n").minute();
        assertThat(heard()).doesNotContain("trigger pager a");

        second.minutes(8);
        assertThat(heard()).containsExactly("trigger pager a");
    }

    @Test
    void anEvaluationRewritesOnlyTheSlicesWhoseAlertsChanged() {
        String[] rows = IntStream.range(0, 250).mapToObj(n -> "q" + n + ",50").toArray(String[]::new);
        first.reload(DEEP + "    group: none\n").depths(rows).minute();
        Key middle =
                first.engine().alertState().alertsOf("deep").alerts().get(150).key();
        first.depths(Stream.of(rows)
                        .map(row -> row.equals(middle.values().get(0) + ",50") ? row.replace(",50", ",0") : row)
                        .toArray(String[]::new))
                .minutes(2);
        assertThat(alertsWrittenLast()).containsExactly("\"deep#1\"");
    }
}
