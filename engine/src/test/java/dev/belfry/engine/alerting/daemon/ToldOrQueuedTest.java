package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.destinations.SlackWebhook;
import dev.belfry.rules.destinations.Webhook;
import dev.belfry.rules.model.Recipient;
import org.junit.jupiter.api.Test;

/** A notification that is queued has told nobody yet. */
class ToldOrQueuedTest extends NodeScenario {
    private static final String DEEP = "name: deep, " + DEPTH;
    private static final String HOOK = "{type: webhook, url: 'http://127.0.0.1:9/first'}";

    private AlertView view() {
        return Views.of(node.engine(), Caller.OPERATOR)
                .alerts(Selector.of("deep"))
                .get(0);
    }

    @Test
    void aPageThatIsRefusedOnceArrivesWithinAMinute() {
        start(DEEP).depths("a,50");
        answer("pager", new SendResult.Rejected("404"));
        node.look();
        assertThat(view().told()).isEmpty();
        assertThat(view().toldInWords()).isEqualTo("Nobody has been told. The page to pager has not been delivered.");

        mendDestinations();
        assertThat(node.minute()).contains("trigger pager a");
        assertThat(view().toldInWords()).isEqualTo("Sent to pager.");
    }

    @Test
    void aPageThatWasNeverTriedHasToldNobody() {
        start(DEEP).depths("a,50").engine().tick();
        assertThat(view().told()).isEmpty();
        assertThat(view().undelivered()).containsExactly(Recipient.parse("pager"));
    }

    @Test
    void everyKeyThatJoinsASharedIncidentDuringAnOutageIsNamed() {
        start(DEEP + ", group: all");
        answer("pager", new SendResult.RetryLater("503"));
        node.depths("a,50").minute();
        node.depths("a,50", "b,50").minutes(2);
        node.depths("a,50", "b,50", "c,50").minute();
        mendDestinations();
        assertThat(node.minute()).containsExactly("trigger pager a", "update pager b", "update pager c");
    }

    @Test
    void aDismissedPageTakesItsResolveAlongAndClaimsNoRecovery() {
        start(DEEP + ", group: all").depths("a,50");
        answer("pager", new SendResult.Rejected("403"));
        node.minutes(2);
        node.controls()
                .dismiss(
                        node.engine()
                                .store()
                                .outbox()
                                .failed(Outbox.NEWEST, 1)
                                .get(0)
                                .id(),
                        "on-call");
        assertThat(node.look()).containsExactly("resolve ops belfry:destination-failing");
        assertThat(node.last().summary()).contains("delivered or dismissed");
        assertThat(view().told()).isEmpty();

        mendDestinations();
        assertThat(node.depths("a,50", "b,50").minute()).containsExactly("trigger pager b");
        assertThat(node.depths("a,0", "b,0").minute()).containsExactly("resolve pager b");
    }

    @Test
    void theHeartbeatStopsWhileEveryDestinationRejects() {
        start(DEEP).depths("a,50");
        answer("pager", new SendResult.Rejected("403"));
        node.minutes(2);
        assertThat(node.engine().health().isMakingProgress())
                .as("the operators were told")
                .isTrue();

        world.receiver = message -> new SendResult.Rejected("403");
        acknowledge(Selector.of("belfry:destination-failing"));
        node.depths("a,50", "b,50").minutes(2);
        assertThat(node.engine().health().standstill()).get().asString().contains("reject");

        mendDestinations();
        node.minutes(2);
        assertThat(node.engine().health().isMakingProgress()).isTrue();
    }

    @Test
    void theHeartbeatStopsWhileNoMonitorIsInForce() {
        start(DEEP).reload("monitors: []").minute();
        assertThat(node.engine().health().standstill()).contains("no monitor is in force");
    }

    @Test
    void aNewKeyAndAReminderGoByTheDestinationsPresentUrl() {
        nameReceiversByUrl();
        start(DEEP + ", group: all, repeat: 5m")
                .withDestination("pager", HOOK)
                .depths("a,50")
                .look();
        node.reconfigure("/first", "/second").restart();
        assertThat(node.depths("a,50", "b,50").minutes(5))
                .containsExactly("10:01 trigger second b", "10:05 trigger second a", "10:05 resolve first a");
    }

    @Test
    void aRiseGoesByThePresentUrlOfAChat() {
        nameReceiversByUrl();
        start(
                        "name: deep, which: {table: queues, by: [name]}, what: {measure: max(depth), above: {warning: 10, critical: 100}}")
                .withDestination("pager", "{type: slack, webhook_url: 'http://127.0.0.1:9/first', rate_limit: none}")
                .depths("a,50")
                .look();
        node.reconfigure("/first", "/second").restart();
        assertThat(node.depths("a,500").minute()).containsExactly("trigger second a");
        assertThat(node.depths("a,0").minute()).containsExactlyInAnyOrder("resolve first a", "resolve second a");
    }

    @Test
    void aNewKeyGoesByThePresentRoutingKey() {
        start(DEEP + ", group: all")
                .withDestination(
                        "pager", "{type: pagerduty, routing_key: " + "a".repeat(32) + ", url: 'http://127.0.0.1:9/'}")
                .depths("a,50")
                .look();
        node.reconfigure("a".repeat(32), "b".repeat(32)).restart();
        assertThat(node.depths("a,50", "b,50").minute()).containsExactly("trigger pager b");
    }

    @Test
    void renamingADestinationPagesNobodyAgain() {
        String broken = "name: broken, which: {table: tenants}, what: {sql: x = 1}";
        start(DEEP, broken).withDestination("pager", HOOK).depths("a,50").minutes(2);
        assertThat(world.heard).hasSize(2);

        node.reconfigure("pager:", "oncall:")
                .write("rules/rules.yaml", rules(DEEP, broken).replace("pager", "oncall"));
        assertThat(node.restart().minutes(2)).isEmpty();
        assertThat(view().toldInWords()).isEqualTo("Sent to oncall.");
        assertThat(node.depths("a,0").minute()).containsExactly("resolve oncall a");
    }

    private void nameReceiversByUrl() {
        world.receiverName = destination -> {
            Settings settings = destination.settings().get();
            String url = settings instanceof Webhook webhook
                    ? webhook.url().reveal()
                    : settings instanceof SlackWebhook slack ? slack.url().reveal() : destination.name();
            return url.substring(url.lastIndexOf('/') + 1);
        };
    }
}
