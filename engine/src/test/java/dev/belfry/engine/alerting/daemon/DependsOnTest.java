package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A parent mutes only while it is in breach and someone knows. */
class DependsOnTest extends NodeScenario {
    private static final String PARENT =
            "name: parent, who: [backup], which: {table: queues, where: name like 'p%'}, what: {measure: max(depth), above: 10}";
    private static final String KEYED_PARENT =
            "name: parent, who: [backup], which: {table: queues, where: name like 'p%', by: {tbl: name}}, what: {measure: max(depth), above: 10}";
    private static final String CHILD =
            "name: child, which: {table: queues, where: name like 'c%', by: [name]}, what: {measure: max(depth), above: 10}, depends_on: ";

    @Test
    void itsResolveNamesWhatItKeptFromEverBeingTold() {
        assertThat(start(PARENT, CHILD + "parent")
                        .depths("p,50", "c1,50", "c2,50", "c3,50")
                        .minutes(2))
                .containsExactly("10:01 trigger backup");
        node.depths("p,50", "c1,0", "c2,50", "c3,50").minute();
        assertThat(node.depths("p,0", "c1,0", "c2,0", "c3,50").minute())
                .containsExactly("trigger pager c3", "resolve backup");
        assertThat(node.last().facts())
                .contains(new Notification.Fact("Muted by this, and never sent", "child [name=c1], child [name=c2]"));
        assertThat(node.engine().alertState().keptBack().committed()).isEmpty();
    }

    @Test
    void oneWhosePageWasRejectedMutesNothing() {
        start(PARENT, CHILD + "parent").depths("p,50", "c,50");
        answer("backup", new SendResult.Rejected("403"));
        assertThat(node.minutes(2)).contains("10:02 trigger pager c");
    }

    @Test
    void norDoesOneWhosePageIsStuck() {
        start(PARENT, CHILD + "parent").depths("p,50", "c,50");
        answer("backup", new SendResult.RetryLater("503"));
        assertThat(node.minutes(2)).containsExactly("10:02 trigger pager c");
    }

    @Test
    void oneThatAPersonSilencedMutes() {
        start(PARENT, CHILD + "parent").depths("p,50", "c,50");
        silence(Selector.of("parent"), "3m");
        assertThat(node.minutes(6)).containsExactly("10:03 trigger backup");
    }

    @Test
    void aMutedParentPassesOnTheMuteOfItsOwn() {
        String middle =
                "name: middle, which: {table: queues, where: name = 'm'}, what: {measure: max(depth), above: 10}, depends_on: parent";
        assertThat(start(CHILD + "middle", middle, PARENT)
                        .depths("p,50", "m,50", "c,50")
                        .minutes(4))
                .containsExactly("10:01 trigger backup");
    }

    @Test
    void oneOutsideItsCalendarMutesNothing() {
        start(PARENT + ", calendar: weekdays", CHILD + "parent").look();
        assertThat(node.depths("p,50", "c,50").at("2026-03-07T10:00:00Z")).containsExactly("trigger pager c");
    }

    @Test
    void oneThatHasRecoveredAndOnlyWaitsToBeAcknowledgedMutesNothing() {
        start(PARENT + ", until: acknowledged", CHILD + "parent")
                .depths("p,50", "c,50")
                .minute();
        assertThat(node.depths("p,0", "c,50").minute()).containsExactly("trigger pager c");
    }

    @Test
    void oneThatWasJudgedBeforeTheBreachIsEvaluatedAgain() {
        start(PARENT + ", every: 1d", CHILD + "parent").depths("p,50", "c,0").minutes(2);
        assertThat(node.depths("p,0", "c,50").minutes(2))
                .extracting(message -> message.substring(6))
                .containsExactlyInAnyOrder("resolve backup", "trigger pager c");
    }

    @Test
    void oneThatIsMendedBetweenItsDailyRunsStopsMuting() {
        assertThat(start(PARENT + ", every: 1d", CHILD + "parent")
                        .depths("p,50", "c,50")
                        .minutes(8))
                .hasSize(1);
        assertThat(node.depths("p,0", "c,50").minutes(6)).anyMatch(message -> message.endsWith("trigger pager c"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            parent                           | true
            {monitor: parent, key: {TBL: p1}} | false
            {monitor: parent, key: {tbl: p2}} | true
            {monitor: parent, key: any}      | false""")
    void keysThatTheDependentLacksCountOnlyIfItNamesThem(String dependency, boolean pages) {
        List<String> heard = start(KEYED_PARENT, CHILD + dependency)
                .depths("p1,50", "p2,0", "c,50")
                .minute();
        assertThat(heard.contains("trigger pager c")).isEqualTo(pages);
    }

    @Test
    void aRowCanNameTheKey() {
        String family = "name: child, for_each: {rows: [{t: p1}, {t: p2}]}, which: {table: queues, where: name = 'c'},"
                + " what: {measure: max(depth), above: 10}, depends_on: {monitor: parent, key: {tbl: '${t}'}}";
        assertThat(start(KEYED_PARENT, family).depths("p1,50", "p2,0", "c,50").minute())
                .containsExactlyInAnyOrder("trigger backup p1", "trigger pager p2");
    }

    @Test
    void checkSaysWhyADependencyMutesNothing() {
        Function<String, List<Problem>> problems =
                dependency -> new RuleReader(node.engine().config())
                        .read(RuleFiles.of(Map.of("r.yaml", rules(KEYED_PARENT, CHILD + dependency))), Map.of())
                        .problems();
        start();
        assertThat(problems.apply("parent")).singleElement().asString().contains("mutes nothing", "key: {tbl: VALUE}");
        assertThat(problems.apply("{monitor: parent, key: {table: x}}"))
                .singleElement()
                .asString()
                .contains("it has tbl");
        assertThat(problems.apply("{monitor: parent, key: any}")).isEmpty();
    }
}
