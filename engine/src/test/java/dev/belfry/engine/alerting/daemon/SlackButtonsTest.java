package dev.belfry.engine.alerting.daemon;

import static dev.belfry.engine.alerting.daemon.TestNode.DEEP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.store.Clicks;
import dev.belfry.engine.alerting.store.TestState;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.config.Config;
import io.javalin.websocket.WsContext;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SlackButtonsTest {
    private final TestNode.World world = new TestNode.World();
    private final StandInSlack slack = new StandInSlack();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>(List.of(slack));

    @TempDir
    Path home;

    private TestNode node;
    private WsContext socket;
    private Notification page;

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable one : opened) {
            one.close();
        }
    }

    @Test
    void eachButtonActsOnceHoweverOftenItIsPressedAndTheMessageSaysWhoDidWhat() throws Exception {
        start("", DEEP);

        assertThat(clickTwice("acknowledge")).containsExactly("acknowledge pager a");
        assertThat(node.last().facts()).contains(new Notification.Fact("Acknowledged by", "The member"));
        assertThat(clickTwice("silence")).containsExactly("update pager a");
        assertThat(node.last().summary()).endsWith("silenced for 1h by The member");
        assertThat(views().silences())
                .singleElement()
                .extracting(silence -> silence.selector().toString())
                .isEqualTo("deep on db [name=a]");
        assertThat(clickTwice("false_alarm")).containsExactly("update pager a");
        assertThat(node.last().summary()).endsWith("marked as a false alarm by The member");
        assertThat(views().audit("Slack", Long.MAX_VALUE, 9)).hasSize(3);
        assertThat(slack.answers).isEmpty();
    }

    @Test
    void aReplayUndoesNothingThatHappenedSince() throws Exception {
        start("", DEEP.replace("above: 10", "above: {warning: 10, critical: 100}"));
        Instant then = world.now;
        for (String button : List.of("acknowledge", "silence", "false_alarm")) {
            click(button, "member");
        }
        node.minute();
        Controls controls = node.engine().controls(Caller.OPERATOR);
        controls.endSilence(views().silences().get(0).id(), "me");
        controls.mark(Selector.of("deep"), Firing.Mark.REAL, null, null, "me");
        assertThat(node.depths("a,500").minute()).containsExactly("trigger pager a");

        for (String button : List.of("acknowledge", "silence", "false_alarm")) {
            slack.click(socket, button, page, "member", then);
        }
        assertThat(settled()).isEmpty();
        assertThat(views().marks("deep")).extracting(Firing::mark).containsExactly(Firing.Mark.REAL);
    }

    @Test
    void anIncidentThatIsOverCanBeMarkedAndItsNextFiringIsLeftAlone() throws Exception {
        start("", DEEP);
        node.depths("a,0").minute();
        node.depths("a,50").minute();

        assertThat(click("acknowledge", "member")).isEmpty();
        assertThat(click("false_alarm", "member")).isEmpty();
        assertThat(views().marks("deep")).extracting(Firing::firedAt).containsExactly(page.at());
        assertThat(slack.answers.get(0)).startsWith("chat.postEphemeral").contains("is over");
        assertThat(slack.answers.get(1))
                .startsWith("chat.update")
                .contains("divider", "Marked as a false alarm by The member")
                .doesNotContain("actions");
    }

    @Test
    void guestsOtherWorkspacesAndOtherTeamsAreToldThatNothingWasDone() throws Exception {
        node = node(
                "only",
                "teams:\n  ads: {members: [Member@example.com, '@ads-oncall', guest@example.com], sources: [db], destinations: [pager]}\n  hr: {members: [colleague@example.com], sources: [db], destinations: [pager]}\n",
                "monitors: []");
        node.write("rules/ads/ads.yaml", DEEP).reload();
        listenAndPage();

        for (String user : List.of("guest", "outsider", "colleague", "nobody")) {
            for (String button : List.of("acknowledge", "silence", "false_alarm")) {
                assertThat(click(button, user)).isEmpty();
            }
        }
        slack.fail("users.info", "user_not_found");
        assertThat(click("acknowledge", "hidden")).isEmpty();
        assertThat(slack.answers)
                .hasSize(13)
                .allMatch(answer -> answer.startsWith("chat.postEphemeral Nothing was done"));
        assertThat(click("acknowledge", "member")).containsExactly("acknowledge pager a");
        assertThat(click("silence", "grouped")).containsExactly("update pager a");
    }

    @Test
    void clicksArriveThroughARefreshADropAndAFailingApi() throws Exception {
        start("", DEEP);
        slack.fail("apps.connections.open", "503");
        socket.send(Map.of("type", "disconnect", "reason", "refresh_requested"));
        assertThat(click("acknowledge", "member"))
                .as("the old socket serves until the new one is up")
                .hasSize(1);

        slack.nextConnection().session.disconnect();
        socket = slack.nextConnection();
        assertThat(click("silence", "member")).containsExactly("update pager a");
    }

    @Test
    void aRevokedTokenIsToldToTheOperatorsOnce() throws Exception {
        slack.fail("apps.connections.open", "token_revoked", "429", "token_revoked");
        node = node("only", "", DEEP);
        listen(node);
        slack.nextConnection();
        while (world.heard.size() < 2) {
            node.look();
            Thread.sleep(20);
        }

        assertThat(world.heard)
                .map(TestNode.Heard::toString)
                .containsExactly(
                        "trigger ops belfry:acknowledgements-unheard", "resolve ops belfry:acknowledgements-unheard");
        assertThat(world.heard.get(0).notification().summary()).contains("token_revoked");
    }

    @Test
    void aClickThatOneNodeStoredBeforeItDiedIsActedOnByAnother() throws Exception {
        String state = "state: {url: '%s'}"
                .formatted(((Config.StateServer) TestState.POSTGRES.fresh(home))
                        .url()
                        .reveal());
        start(state, DEEP);
        slack.fail("users.info", "503");
        slack.click(socket, "acknowledge", page, "member", world.now);
        while (!slack.failures.get("users.info").isEmpty()) {
            Thread.sleep(20);
        }
        opened.pop().close();
        opened.pop().close();

        node = node("second", state, DEEP);
        listen(node);
        assertThat(settled()).containsExactly("trigger pager a", "acknowledge pager a");
    }

    private void start(String config, String rules) throws InterruptedException {
        node = node("first", config, rules);
        listenAndPage();
    }

    private void listenAndPage() throws InterruptedException {
        listen(node);
        socket = slack.nextConnection();
        assertThat(node.depths("a,50").minute()).containsExactly("trigger pager a");
        page = node.last();
    }

    private TestNode node(String name, String config, String rules) {
        TestNode made = new TestNode(home.resolve(name), world, config, rules)
                .withDestination(
                        "pager",
                        "{type: slack, token: xoxb-1, app_token: xapp-1, channel: '#data', api_url: '%s', rate_limit: none}"
                                .formatted(slack.url()));
        opened.push(made);
        return made;
    }

    private void listen(TestNode on) {
        var listeners = on.engine().newReplyListeners();
        opened.push(listeners);
        listeners.start();
    }

    private List<String> clickTwice(String button) throws InterruptedException {
        slack.click(socket, button, page, "member", world.now);
        slack.click(socket, button, page, "member", world.now.plusSeconds(1));
        return settled();
    }

    private List<String> click(String button, String user) throws InterruptedException {
        slack.click(socket, button, page, user, world.now);
        return settled();
    }

    private List<String> settled() throws InterruptedException {
        while (hasClicksWaiting()) {
            Thread.sleep(10);
        }
        return node.look();
    }

    private boolean hasClicksWaiting() {
        try {
            return !Clicks.of(
                            node.engine().config().state().get(),
                            node.engine().store().database())
                    .waiting()
                    .isEmpty();
        } catch (StoreException removedWhileItWasRead) {
            return true;
        }
    }

    private Views views() {
        return Views.of(node.engine(), Caller.READER);
    }
}
