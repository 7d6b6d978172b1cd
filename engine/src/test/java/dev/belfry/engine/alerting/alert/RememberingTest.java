package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.state.TransactionalMap;
import dev.belfry.engine.alerting.alert.step.Surroundings;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the alert logic hands back to the evaluator: the last success, the keys to watch and the accepted schema. */
class RememberingTest {
    private static final Key A = Key.of("name", "a");
    private static final Key B = Key.of("name", "b");

    private final Rig rig = new Rig("- {name: deep, who: [pager]}");
    private Instant now = Rig.START;

    @Test
    void failuresLeaveTheLastSuccessFromWhichToCatchUp() {
        assertThat(memory()).isEqualTo(Memory.EMPTY);
        rig.see("deep", "a:ok");
        rig.after("1m").record(rig.failed("deep", true));
        rig.after("1m").record(rig.failed("deep", false));

        assertThat(memory().succeededAt()).isEqualTo(Rig.START);
    }

    @Test
    void aKeyIsHeldWhileItsAlertIsOpenAndUnacknowledged() {
        rig.see("deep", "a", "b", "c:ok");
        assertThat(memory().held()).containsExactlyInAnyOrder(A, B);

        rig.acknowledge("deep", "a");
        assertThat(memory().held()).containsExactly(B);
    }

    @Test
    void keysAreRememberedUntilTheMonitorReadsOtherRows() {
        judge(Map.of(A, now), null, null);
        Map<Key, Instant> both = Map.of(A, now, B, now);
        judge(both, null, null);

        rig.reload("- {name: deep, who: [backup], what: {measure: min(depth), below: 1}}");
        assertThat(memory().keys()).isEqualTo(both);
        for (String which : List.of("table: others", "where: depth > 0", "by: {name: lower(name)}")) {
            rig.reload("- {name: deep, who: [pager]}");
            judge(both, null, null);
            rig.reload("- {name: deep, who: [pager], which: {" + which + "}}");
            assertThat(memory().keys()).as(which).isEmpty();
            judge(both, null, null);
            assertThat(memory().keys()).as(which).isEqualTo(both);
        }
    }

    @Test
    void aRemovedMonitorLeavesNothingBehind() {
        judge(Map.of(A, now), "v1", "v1");
        rig.reload("- {name: other, which: {table: others}, who: [pager]}");
        rig.reload("- {name: deep, who: [pager]}");

        assertThat(memory()).isEqualTo(Memory.EMPTY);
    }

    @Test
    void anAcknowledgementAcceptsTheSchemaThatWasSeen() {
        assertThat(rig.alertState().accepted(deep())).isNull();
        judge(Map.of(), "v1", "v1");
        assertThat(judge(Map.of(), "v1", "v2", "a")).containsExactly("trigger pager a");
        assertThat(rig.alertState().accepted(deep())).isEqualTo("v1");

        rig.acknowledge("deep", "a");
        assertThat(memory().accepted()).isEqualTo("v2");
        assertThat(judge(Map.of(), "v2", "v2", "a:ok")).containsExactly("resolve pager a");

        rig.reload("- {name: deep, who: [pager], which: {table: others}}");
        assertThat(rig.alertState().accepted(deep())).isNull();
    }

    @Test
    void aStepThatCouldNotBeStoredPagesWhenItIsTakenAgain() {
        var unstored =
                new AlertMachine(Surroundings.ofReplay(Fixtures.config("")), rig.monitorIndex(), rig.alertState(), now);
        unstored.record(List.of(rig.judged("deep", "a")));
        assertThat(unstored.finish().notices()).hasSize(1);
        AlertState alertState = rig.alertState();
        assertThat(alertState.alertsByMonitor().draft()).containsOnlyKeys("deep");
        List.of(alertState.alertsByMonitor(), alertState.runs(), alertState.memories())
                .forEach(TransactionalMap::rollback);

        assertThat(rig.see("deep", "a")).containsExactly("trigger pager a");
        assertThat(alertState.alertsByMonitor().draft()).isEmpty();
    }

    @Test
    void aSchemaThatTheCriterionAcceptsByItselfIsRemembered() {
        judge(Map.of(), "v1", "v2");
        judge(Map.of(), "v2", "v2");

        assertThat(memory().accepted()).isEqualTo("v2");
    }

    /** A minute later. */
    private List<String> judge(Map<Key, Instant> keys, String accepted, String observed, String... readings) {
        now = now.plusSeconds(60);
        return rig.after("1m")
                .record(new Evaluation.Judged(
                        deep(),
                        now,
                        Stream.of(readings).map(Fixtures::verdict).toList(),
                        "it is gone",
                        new Memory(now, keys, Set.of(), accepted, observed)));
    }

    private Memory memory() {
        return rig.alertState().memories(List.of(deep())).apply(deep().id());
    }

    private Monitor deep() {
        return rig.monitor("deep");
    }
}
