package dev.belfry.engine.alerting.daemon;

import static dev.belfry.engine.alerting.daemon.TestNode.DEEP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.rules.model.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What changes while a monitor is being evaluated, or between two of its evaluations. */
class RacesTest {
    private static final String SCHEMA =
            "monitors: [{name: shape, which: {table: queues}, what: {schema: unchanged}, who: [pager], every: 1m}]";
    private static final String TENANTS = """
            monitors:
              - name: deep
                for_each: {source: settings, query: 'select tenant, period from tenants'}
                which: {source: db, table: queues, where: 'name = ${tenant}'}
                what: {measure: max(depth), above: 10}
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

    @Test
    void aResultOfAMonitorThatWasEditedMeanwhileIsDroppedAndMadeAgain() throws InterruptedException {
        String daily = DEEP.replace("every: 1m", "cron: 1 10 * * *");
        node = new TestNode(home, daily).depths("a,50", "b,500");

        beforeTheNextResultIsRecorded(() -> node.reload(daily.replace("above: 10", "above: 100")));

        assertThat(node.look()).containsExactly("trigger pager b");
    }

    @Test
    void aResultThatAnEarlierInstantHasOvertakenDoesNotReopenWhatThatOneResolved() throws InterruptedException {
        node = new TestNode(home, DEEP).depths("a,50");
        assertThat(node.look()).containsExactly("trigger pager a");
        Instant earlier = node.world().now.plusSeconds(30);

        beforeTheNextResultIsRecorded(() -> {
            node.depths("a,0");
            node.engine().inForce().slots().forEach(slot -> node.engine().run(slot, earlier));
        });

        assertThat(node.look()).containsExactly("resolve pager a");
    }

    @Test
    void aQueuedRemedyIsCalledOffWhenItsAlertClosesOrIsSilenced() {
        List<Runnable> queued = new ArrayList<>();
        node = new TestNode(home, DEEP + "    then: {run: restart, wait: 10m, max: 1}").depths("a,50", "b,50", "c,50");
        node.world().actions = queued::add;
        node.look();
        node.depths("a,1", "b,50", "c,50").minute();
        Instant now = node.world().now;
        node.engine()
                .controls(Caller.OPERATOR)
                .silence(
                        new Selector("deep", null, Key.of("name", "b"), Map.of()),
                        "on-call",
                        "by hand",
                        now,
                        now.plusSeconds(600));

        queued.forEach(Runnable::run);

        assertThat(node.look()).containsExactly("trigger restart c");
    }

    @Test
    void aSchemaThatIsAcceptedDuringAnEvaluationStaysAccepted() throws InterruptedException {
        schemaChanged();

        beforeTheNextResultIsRecorded(this::acknowledge);

        assertThat(node.look()).containsExactly("acknowledge pager", "resolve pager");
    }

    @Test
    void aSchemaThatChangesAgainAfterItsAcknowledgementPagesAgain() {
        schemaChanged();
        acknowledge();

        assertThat(node.write("queues.csv", "name\na\n").minute()).contains("trigger pager");
        acknowledge();
        assertThat(node.minute()).containsExactly("acknowledge pager", "resolve pager");
    }

    @Test
    void aMonitorThatIsMovedIntoABrokenFileIsNotResolved() {
        node = new TestNode(home, DEEP).depths("a,50");
        node.look();

        node.write("rules/moved.yaml", DEEP.replace("above", "abvoe")).reload("monitors: []");

        assertThat(node.minute()).containsExactly("trigger ops belfry:rule-file-broken");
        assertThat(node.write("rules/moved.yaml", DEEP).reload().minute())
                .containsExactly("resolve ops belfry:rule-file-broken");
    }

    @Test
    void aTimerWaitsOnlySoLongForAnEvaluationThatHangs() {
        node = new TestNode(home, DEEP + "    escalate: {after: 2m, who: [backup]}").depths("a,50");
        node.look();

        node.minute();

        node.world().now = node.world().now.plusSeconds(60);
        assertThat(node.look()).isEmpty();
        node.world().now = node.world().now.plusSeconds(60);
        assertThat(node.look()).containsExactly("trigger backup a");
    }

    @Test
    void aHungSourceOfTenantsHoldsUpNoMonitorAndItsLateRowsCount() throws IOException {
        tenants(TENANTS, "a,1m");
        node.depths("a,0", "b,50").minute();
        List<Runnable> hung = new ArrayList<>();
        node.world().aside = hung::add;

        assertThat(node.depths("a,50", "b,50").minute()).containsExactly("trigger pager a");
        assertThat(node.depths("a,0", "b,50").minute()).containsExactly("resolve pager a");
        assertThat(hung).hasSize(1);

        node.write("tenants.csv", "tenant,period\na,1m\nb,1m\n").world().aside = Runnable::run;
        hung.get(0).run();
        assertThat(node.look()).containsExactly("trigger pager b");
    }

    @Test
    void aNewTenantWithAScheduleOfItsOwnIsEvaluatedAtOnce() throws IOException {
        tenants(TENANTS.replace("every: 1m", "every: '${period}'"), "b,1d");
        node.depths("a,50", "b,0").look();
        node.write("tenants.csv", "tenant,period\na,1d\nb,1d\n").world().now = Instant.parse("2026-03-02T10:14:00Z");

        assertThat(node.minute()).containsExactly("trigger pager a");
    }

    private void tenants(String rules, String row) throws IOException {
        node = new TestNode(home, "monitors: []");
        String settings = "sources:\n  settings: {type: duckdb, tables: {tenants: tenants.csv}}";
        node.write("belfry.yaml", Files.readString(home.resolve("belfry.yaml")).replace("sources:", settings))
                .write("tenants.csv", "tenant,period\n" + row + "\n")
                .write("rules/rules.yaml", rules)
                .restart();
    }

    private void schemaChanged() {
        node = new TestNode(home, SCHEMA);
        node.look();
        assertThat(node.write("queues.csv", "name,depth,age\na,1,2\n").minute()).containsExactly("trigger pager");
    }

    private void acknowledge() {
        assertThat(node.engine().controls(Caller.OPERATOR).acknowledge(Selector.of("shape"), "on-call"))
                .hasSize(1);
    }

    private void beforeTheNextResultIsRecorded(Runnable change) throws InterruptedException {
        Engine engine = node.engine();
        node.world().now = node.world().now.plusSeconds(60);
        var slot =
                new Thread(() -> engine.run(engine.inForce().slots().iterator().next(), node.world().now));
        synchronized (engine.store().state()) {
            slot.start();
            await().until(() -> slot.getState() == Thread.State.BLOCKED
                    && slot.getStackTrace()[0].getMethodName().equals("write"));
            change.run();
        }
        slot.join();
    }
}
