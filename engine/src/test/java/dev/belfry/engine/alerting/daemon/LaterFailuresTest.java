package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.notifiers.SendResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An open or acknowledged alert does not stand for what nobody has been told. */
class LaterFailuresTest extends NodeScenario {
    private static final String BAND =
            "name: deep, which: {table: queues, by: [name]}, what: {measure: max(depth), above: 100, below: 10}";
    private static final String SCHEMA = "name: shape, which: {table: queues}, what: {schema: unchanged}";

    @Test
    void anAcknowledgementSkipsAKeyThatWasSilenced() {
        start("name: deep, " + DEPTH);
        silence(key("deep", "name", "b"), "3m");
        node.depths("a,50", "b,50").minute();
        assertThat(acknowledge(Selector.of("deep"))).hasSize(1);
        assertThat(node.minutes(3)).containsExactly("10:02 acknowledge pager a", "10:03 trigger pager b");
    }

    @Test
    void butTakesOneThatItNames() {
        start("name: deep, " + DEPTH);
        silence(Selector.of("deep"), "3m");
        node.depths("a,50").minute();
        assertThat(acknowledge(key("deep", "name", "a"))).hasSize(1);
        assertThat(node.minutes(3)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,1", "b,50"})
    void anAcknowledgedSpikeThatFallsToLittleOrNothingPagesAgain(String row) {
        start(BAND).depths("a,500").minute();
        acknowledge(Selector.of("deep"));
        node.look();
        assertThat(node.depths(row).minutes(2)).containsExactly("10:02 trigger pager a", "10:02 resolve pager a");
    }

    @Test
    void theOtherSideOfALimitIsAnUpdateThatASilenceOnlyPutsOff() {
        start(BAND).depths("a,500").minute();
        silence(Selector.of("deep"), "2m");
        assertThat(node.depths("a,1").minutes(3)).containsExactly("10:03 update pager a");
        assertThat(node.last().summary()).contains("below 10");
    }

    @Test
    void aColumnThatIsDroppedAfterAnAddedOneIsNews() {
        start(SCHEMA).minute();
        assertThat(node.write("queues.csv", "name,depth,extra\na,1,1\n").minute())
                .containsExactly("trigger pager");
        assertThat(node.write("queues.csv", "name,extra\na,1\n").minute()).containsExactly("update pager");
        assertThat(node.last().summary()).contains("depth", "is missing");
    }

    @Test
    void andPagesIfThatWasAcknowledged() {
        start(SCHEMA).minute();
        node.write("queues.csv", "name,depth,extra\na,1,1\n").minute();
        acknowledge(Selector.of("shape"));
        assertThat(node.write("queues.csv", "name,extra\na,1\n").minutes(2))
                .contains("10:03 trigger pager")
                .hasSize(3);
    }

    @Test
    void aSecondBrokenMonitorOnTheSameTablePagesAgain() {
        String other = "name: other, which: {table: queues}, what: {measure: max(age), above: 10}";
        start("name: deep, " + DEPTH, other).minutes(2);
        assertThat(acknowledge(Selector.of("belfry:monitor-broken"))).hasSize(1);
        assertThat(node.write("queues.csv", "name,size\na,1\n").minutes(3))
                .contains("10:04 trigger pager belfry:monitor-broken");
    }

    @Test
    void aFurtherRejectionPagesTheOperatorsAgainButARetryDoesNot() {
        start("name: deep, " + DEPTH).depths("a,50");
        answer("pager", new SendResult.Rejected("403"));
        node.minutes(2);
        acknowledge(Selector.of("belfry:destination-failing"));
        assertThat(node.minutes(3)).containsExactly("10:03 acknowledge ops belfry:destination-failing");
        assertThat(node.depths("a,50", "b,50").minutes(2)).contains("10:07 trigger ops belfry:destination-failing");
    }

    @Test
    void aFurtherMistakeInABrokenFileIsNewsButAMovedLineIsNot() {
        String typo = "monitors: [{name: deep, who: [pager], " + DEPTH + ", fro: 1m%s}]";
        start("name: deep, " + DEPTH).reload(typo.formatted("")).look();
        acknowledge(Selector.of("belfry:rule-file-broken"));
        node.look();
        assertThat(node.reload("\n" + typo.formatted("")).look()).isEmpty();
        assertThat(node.reload(typo.formatted(", evry: 1m")).look()).contains("trigger ops belfry:rule-file-broken");
    }

    @Test
    void aNewKeyPagesIfTheOthersOfItsSharedIncidentAreAllMuted() {
        start("name: deep, group: all, " + DEPTH).depths("a,50").minute();
        silence(key("deep", "name", "a"), "1h");
        assertThat(node.depths("a,50", "b,50").minute()).containsExactly("trigger pager b");
    }
}
