package dev.belfry.engine.alerting.daemon;

import static dev.belfry.engine.alerting.daemon.TestNode.DEEP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.replies.PagerDutyPoller;
import dev.belfry.engine.alerting.daemon.view.AuditView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.daemon.view.Why;
import dev.belfry.engine.alerting.store.TestState;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.pagerduty.PagerDutyAccount;
import dev.belfry.rules.config.Config;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagerDutyRepliesTest {
    private static final String ESCALATING = DEEP + "    escalate: {after: 5m, who: [backup]}\n    repeat: 10m\n";
    private static final String UNHEARD = "ops belfry:acknowledgements-unheard";

    private final TestNode.World world = new TestNode.World();
    private final StandInPagerDuty api = new StandInPagerDuty(() -> world.now);
    private final List<TestNode> nodes = new ArrayList<>();

    @TempDir
    Path home;

    private TestNode node;
    private PagerDutyPoller poller;

    @AfterEach
    void stop() {
        nodes.forEach(TestNode::close);
        api.close();
    }

    @Test
    void anAcknowledgementStopsTheEscalationAndIsNotSentBack() {
        start(ESCALATING.replace("[pager]", "[pager, ops]"));
        page("a").set("acknowledged", "Night Shift");

        assertThat(minutes(20)).containsExactly("acknowledge ops a");
        assertThat(timeline()).contains("acknowledged by Night Shift in PagerDuty");
        assertThat(Views.of(node.engine(), Caller.READER).audit("PagerDuty", Long.MAX_VALUE, 9))
                .extracting(AuditView::who)
                .containsExactly("Night Shift");
    }

    @Test
    void whenItRunsOutTheOthersHearAndTheEscalationStartsAgain() {
        start(ESCALATING.replace("[pager]", "[pager, ops]"));
        var incident = page("a");
        incident.set("acknowledged", "Night Shift");
        minutes(2);
        incident.set("triggered", null);

        assertThat(minutes(4)).containsExactly("reminder ops a");
        assertThat(minutes(1)).containsExactly("trigger backup a");
        incident.set("acknowledged", "Day Shift");
        assertThat(minutes(1)).containsExactlyInAnyOrder("acknowledge ops a", "acknowledge backup a");
    }

    @Test
    void belfrysOwnAcknowledgementDoesNotEchoOrRunOut() {
        start(ESCALATING);
        var incident = page("a");
        node.engine().controls(Caller.OPERATOR).acknowledge(Selector.of("deep"), "on-call", "restarting the consumer");
        assertThat(minutes(1)).containsExactly("acknowledge pager a");
        assertThat(node.last().facts()).contains(new Notification.Fact("Note", "restarting the consumer"));
        incident.set("acknowledged", null);
        minutes(1);
        incident.set("triggered", null);

        assertThat(minutes(12)).isEmpty();
        assertThat(timeline())
                .filteredOn(text -> text.startsWith("acknowledged"))
                .containsExactly("acknowledged by on-call: restarting the consumer");
    }

    @Test
    void aResolveIsRecordedAndTheBreachPagesAgainOnlyAfterRepeat() {
        start(ESCALATING);
        var incident = page("a");
        String first = node.last().dedupKey();
        incident.set("resolved", "Night Shift");

        assertThat(minutes(9)).isEmpty();
        assertThat(timeline()).anyMatch(text -> text.startsWith("resolved in PagerDuty by Night Shift"));
        assertThat(minutes(1)).containsExactlyInAnyOrder("trigger pager a", "resolve pager a");
        assertThat(triggeredKeys()).hasSize(2).doesNotHaveDuplicates().startsWith(first);
    }

    @Test
    void aResolveByATimeoutIsNobodysAnswer() {
        start(ESCALATING);
        page("a").set("resolved", null);

        assertThat(minutes(6)).containsExactly("trigger backup a");
    }

    @Test
    void oneIncidentThereAnswersForAllItsKeysAlsoAfterAMerge() {
        start(ESCALATING);
        node.depths("a,50", "b,50", "c,50", "d,50").minute();
        List<String> keys = triggeredKeys();
        var grouped = api.open(keys.get(0), keys.get(1));
        var merged = api.open(keys.get(2));
        api.open(keys.get(3));
        minutes(1);
        merged.mergeInto(grouped, "Night Shift");
        grouped.set("acknowledged", "Night Shift");

        assertThat(minutes(6)).containsExactly("trigger backup d");
        assertThat(timeline()).noneMatch(text -> text.startsWith("resolved"));
    }

    @Test
    void aKeyThatJoinsAfterTheAnswerIsPagedByItself() {
        start(ESCALATING + "    group: all\n");
        page("a").set("acknowledged", "Night Shift");
        assertThat(node.depths("a,50", "b,50").minute()).containsExactly("update pager b");

        assertThat(minutes(1)).contains("trigger pager b").doesNotContain("trigger pager a");
    }

    @Test
    void itAsksOnceMoreJustBeforeAnEscalation() {
        start(ESCALATING);
        var incident = page("a");
        minutes(4);
        int requests = api.requests.size();
        poller.askBeforeEscalations();
        incident.set("acknowledged", "Night Shift");
        world.now = world.now.plusSeconds(59);
        poller.askBeforeEscalations();
        poller.askBeforeEscalations();
        world.now = world.now.minusSeconds(59);

        assertThat(api.requests).hasSize(requests + 1);
        assertThat(node.minute()).isEmpty();
    }

    @Test
    void whatWasHeardAndNotStoredIsHeardAgainAtTheStartBeforeAnOverdueEscalation() {
        start(ESCALATING);
        page("a").set("acknowledged", "Night Shift");
        node.close();
        assertThatThrownBy(poller::poll).isInstanceOf(StoreException.class);
        node.restart();
        world.now = world.now.plus(Duration.ofMinutes(6));

        try (var listeners = node.engine().newReplyListeners()) {
            listeners.pollers().get(0).askBeforeEscalations();
        }
        assertThat(node.minute()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 429, 503})
    void anApiThatFailsDelaysNothingAndTheOperatorsHearOnce(int status) {
        start(ESCALATING.replace("10m", "1h"));
        var incident = page("a");
        api.status = status;

        assertThat(minutes(5)).containsExactlyInAnyOrder("trigger " + UNHEARD, "trigger backup a");
        assertThat(api.requests).hasSize(status == 429 ? 3 : 5);
        poller = listen(node.restart());
        assertThat(minutes(4)).isEmpty();
        api.status = 200;
        incident.set("acknowledged", "Night Shift");
        assertThat(minutes(3)).containsExactlyInAnyOrder("resolve " + UNHEARD, "acknowledge backup a");
    }

    @Test
    void nothingIsAskedWhileNothingIsOpen() {
        start(DEEP);
        minutes(1);
        page("a");
        node.depths("a,0").minute();
        minutes(2);

        assertThat(api.requests).isEmpty();
    }

    @Test
    void aThousandIncidentsArePagedThroughInUnderATenthOfTheRateLimit() throws CallFailed {
        List<String> keys = IntStream.range(0, 1000).mapToObj(n -> "key-" + n).toList();
        List<StandInPagerDuty.Incident> incidents = keys.stream().map(api::open).toList();
        var account = new PagerDutyAccount(StandInPagerDuty.TOKEN, api.url(), () -> world.now);
        Set<String> acknowledged = new HashSet<>();
        incidents.get(999).set("acknowledged", "Night Shift");

        for (int polls = 0; polls < 5; polls++) {
            account.poll(new LinkedHashSet<>(keys), (key, status) -> {
                if (status.person() != null) {
                    acknowledged.add(key);
                }
            });
            assertThat(acknowledged).isEqualTo(polls == 0 ? Set.of() : Set.of("key-999"));
            world.now = world.now.plusSeconds(30);
        }

        for (Instant end : Set.copyOf(api.requests)) {
            assertThat(api.requests)
                    .filteredOn(at -> !at.isAfter(end) && !at.isBefore(end.minusSeconds(60)))
                    .hasSizeLessThan(96);
        }
    }

    @Test
    void oneNodeOfAClusterPollsAndAnotherTakesOver() {
        String state = "state: {url: '%s'}"
                .formatted(((Config.StateServer) TestState.POSTGRES.fresh(home))
                        .url()
                        .reveal());
        node = node("first", ESCALATING, state);
        poller = listen(node);
        TestNode second = node("second", ESCALATING, state);
        PagerDutyPoller other = listen(second);
        var incident = page("a");
        second.engine().store().state().refresh();
        poller.poll();
        other.poll();
        assertThat(api.requests).hasSize(1);

        incident.set("acknowledged", "Night Shift");
        world.now = world.now.plusSeconds(90);
        other.poll();
        assertThat(minutes(6)).isEmpty();
    }

    private void start(String rules) {
        node = node("only", rules, "");
        poller = listen(node);
    }

    private TestNode node(String name, String rules, String more) {
        TestNode made = new TestNode(home.resolve(name), world, more, rules)
                .withDestination(
                        "pager",
                        "{type: pagerduty, routing_key: key, url: '%1$s/enqueue', api_token: %2$s, api_url: '%1$s', rate_limit: none}"
                                .formatted(api.url(), StandInPagerDuty.TOKEN));
        nodes.add(made);
        return made;
    }

    private static PagerDutyPoller listen(TestNode node) {
        return node.engine().newReplyListeners().pollers().get(0);
    }

    private StandInPagerDuty.Incident page(String key) {
        assertThat(node.depths(key + ",50").minute()).contains("trigger pager " + key);
        return api.open(triggeredKeys().get(0));
    }

    private List<String> triggeredKeys() {
        return world.heard.stream()
                .filter(heard -> heard.toString().startsWith("trigger pager"))
                .map(heard -> heard.notification().dedupKey())
                .toList();
    }

    private List<String> minutes(int count) {
        List<String> heard = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            poller.poll();
            heard.addAll(node.minute());
        }
        return heard;
    }

    private List<String> timeline() {
        return Views.of(node.engine(), Caller.READER).timeline().of(Selector.of("deep"), 100).stream()
                .map(Why.Moment::text)
                .toList();
    }
}
