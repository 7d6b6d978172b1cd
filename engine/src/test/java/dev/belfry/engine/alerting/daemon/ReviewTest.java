package dev.belfry.engine.alerting.daemon;

import static dev.belfry.engine.alerting.daemon.TestNode.DEEP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.store.TestState;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.alerting.store.history.Firing.Mark;
import dev.belfry.engine.querying.report.Review;
import dev.belfry.engine.querying.report.Review.Figures;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReviewTest {
    private static final Instant START = Instant.parse("2026-03-02T10:00:00Z");
    private static final Selector ALL = Selector.of("deep");

    @TempDir
    Path home;

    private TestNode node;

    @AfterEach
    void stop() {
        node.close();
    }

    @ParameterizedTest
    @EnumSource(TestState.class)
    void itCountsPagesNightsTimesAndMarks(TestState state) {
        String where = state.fresh(home) instanceof Config.StateServer server
                ? "state: {url: '%s'}\n".formatted(server.url().reveal())
                : "";
        node = new TestNode(
                home,
                new TestNode.World(),
                where + "timezone: Asia/Tokyo\n",
                DEEP.replace("[pager]", "[pager, backup]"));
        node.depths("a,50").minute();
        node.minute();
        controls().acknowledge(ALL, "on-call");
        // Part of the history is summed up before the rest happens.
        node.engine().sumUpHistory();
        node.minute();
        node.depths("a,0").minute();
        controls().mark(ALL, Mark.REAL, null, null, "on-call");
        node.world().now = Instant.parse("2026-03-02T17:00:00Z");
        node.depths("a,50").minute();
        node.depths("a,0").minute();
        controls().mark(ALL, Mark.FALSE_ALARM, null, null, "on-call");

        node.restart();
        Review review = review(Caller.READER);

        assertThat(review.total()).isEqualTo(new Figures(4, 2, 2, 1, 60L, 120L, 1, 1));
        assertThat(review.monitors()).containsExactly(new Review.Group("deep", review.total()));
        assertThat(review.nights()).containsExactly(new Review.Night(LocalDate.of(2026, 3, 2), 2, "deep"));
        assertThat(review.teams()).isEmpty();

        node.world().now = START.plus(Duration.ofDays(100));
        node.engine().prune();
        assertThat(review(Caller.READER).total().pages()).isZero();
        assertThat(Views.of(node.engine(), Caller.READER).marks("deep")).hasSize(2);
    }

    @Test
    void keysThatShareAnIncidentAreOnePageAndASilencedOneIsNone() {
        node = new TestNode(home, DEEP + "    group: all\n");
        controls()
                .silence(
                        new Selector("deep", null, Key.of("name", "c"), Map.of()),
                        "me",
                        "known",
                        START,
                        START.plusSeconds(3600));
        node.depths("a,50", "b,50", "c,50").minute();

        assertThat(review(Caller.READER).total()).isEqualTo(new Figures(1, 0, 3, 0, null, null, 0, 0));
    }

    @Test
    void aMarkGoesToWhatIsFiringOrElseToTheLastOrToTheTimeThatIsNamed() {
        node = new TestNode(home, DEEP);
        assertThatThrownBy(() -> mark(null)).hasMessage("nothing of deep has fired");
        node.depths("a,50", "b,0").minute();
        node.depths("a,0", "b,0").minute();
        node.depths("a,0", "b,50").minute();

        assertThat(mark(null)).containsExactly("name=b");
        node.depths("a,0", "b,0").minute();
        assertThat(mark(null)).containsExactly("name=b");
        assertThat(mark(START.plusSeconds(90))).containsExactly("name=a");
        assertThatThrownBy(() -> mark(START)).hasMessageContaining("nothing of deep was firing at");
    }

    @Test
    void aTeamReviewsMarksAndIsSentOnlyItsOwn() {
        node = new TestNode(
                home, new TestNode.World(), "teams: {ads: {sources: [db], destinations: [backup]}}\n", DEEP);
        node.write("rules/ads/ads.yaml", DEEP.replace("deep", "ads-deep").replace("pager", "backup") + """
                reports:
                  - {name: weekly, review: true, window: 7d, cron: 0 9 * * 2, who: [backup]}
                """)
                .reload();
        node.depths("a,50").minute();
        var member = new Caller(Caller.Role.MEMBER, "sign-in", "a member", Set.of("ads"));

        assertThat(review(Caller.READER).teams()).extracting(Review.Group::name).containsExactly("(operator)", "ads");
        assertThat(review(member).monitors()).extracting(Review.Group::name).containsExactly("ads-deep");
        assertThat(node.engine().controls(member).mark(Selector.of("*"), Mark.REAL, null, null, null))
                .extracting(Firing::monitor)
                .containsExactly("ads-deep");

        node.world().now = Instant.parse("2026-03-03T08:59:00Z");
        node.minute();
        assertThat(node.last().summary()).isEqualTo("weekly: 1 page, none at night, for 1 incident");
        assertThat(node.last().tables().get(1).rows())
                .singleElement()
                .satisfies(row -> assertThat(row).startsWith("ads-deep", "1"));
    }

    private List<String> mark(Instant at) {
        return controls().mark(ALL, Mark.REAL, at, null, "on-call").stream()
                .map(firing -> firing.key().toString())
                .toList();
    }

    private Controls controls() {
        return node.engine().controls(Caller.OPERATOR);
    }

    private Review review(Caller caller) {
        return Views.of(node.engine(), caller)
                .review(
                        null,
                        START,
                        node.world().now.plusSeconds(1),
                        node.engine().config().timezone());
    }
}
