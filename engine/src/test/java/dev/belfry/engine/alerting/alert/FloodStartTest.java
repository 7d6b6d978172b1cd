package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.machine.FloodStart;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.notifiers.Notification;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FloodStartTest {
    private static final String[] FLOOD = IntStream.range(0, 10_000)
            .mapToObj(n -> "k" + n + (n < 9_000 ? ":warning" : ""))
            .toArray(String[]::new);

    private static Evaluation flood(Rig rig) {
        rig.see("deep", "a:ok");
        return rig.after("1m").judged("deep", FLOOD);
    }

    @Test
    void theFirstKeysPageAheadAndTheRestJoinTheirIncident() {
        Rig rig = new Rig("- {name: deep, who: [pager, chat]}");
        Evaluation flood = flood(rig);
        assertThat(FloodStart.isFlood(List.of(flood), rig.alertState())).isTrue();

        assertThat(rig.step(machine -> machine.startFlood(List.of(flood)))).containsExactly("trigger pager 100 keys");
        assertThat(rig.sent().summary()).startsWith("deep: 10,000 keys");
        assertThat(rig.sent().severity()).isEqualTo(Notification.Level.CRITICAL);
        assertThat(rig.record(flood)).containsExactlyInAnyOrder("update pager 9900 keys", "trigger chat 10000 keys");
        assertThat(FloodStart.isFlood(List.of(rig.after("1m").judged("deep", FLOOD)), rig.alertState()))
                .isFalse();
    }

    @Test
    void aCrashAfterTheFirstStepLeavesAlertsLikeAnyOthers() {
        Rig rig = new Rig("- {name: deep, who: [pager], group: none}");
        Evaluation flood = flood(rig);
        assertThat(rig.step(machine -> machine.startFlood(List.of(flood)))).hasSize(100);
        assertThat(rig.after("1m").see("deep")).hasSize(100).allMatch(message -> message.startsWith("resolve"));
    }

    @Test
    void aMonitorThatAnotherMayMuteDoesNotGoAhead() {
        Rig rig = new Rig(
                "- {name: deep, who: [pager], depends_on: root}\n- {name: root, who: [pager], cron: 0 3 * * *}");
        Evaluation flood = flood(rig);
        assertThat(rig.step(machine -> machine.startFlood(List.of(flood)))).isEmpty();
    }
}
