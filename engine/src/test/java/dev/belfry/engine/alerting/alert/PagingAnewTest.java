package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.notifiers.Notification;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When an alert that people already know of must make noise again, and which timers it keeps. */
class PagingAnewTest {
    private static final String ESCALATING = "- {name: deep, who: [pager], escalate: {after: 30m, who: [backup]}}";

    @Test
    void aRiseRingsAgainInTheChatThreadOfTheWarning() {
        Rig rig = new Rig("- {name: deep, who: [chat]}");
        rig.see("deep", "a:warning");
        Notification warning = rig.sent();

        assertThat(rig.after("1m").see("deep", "a")).containsExactly("trigger chat a");
        assertThat(rig.sent().incident()).isEqualTo(warning.incident());
        assertThat(rig.sent().severity()).isEqualTo(Notification.Level.CRITICAL);
        assertThat(rig.after("1m").see("deep", "a")).isEmpty();
        assertThat(rig.after("1m").see("deep", "a:ok")).containsExactly("resolve chat a");
    }

    @Test
    void aRiseIsNoQuietUpdateOfASharedIncident() {
        Rig rig = new Rig("- {name: deep, who: [pager], group: all}");
        rig.see("deep", "a", "b:warning");

        assertThat(rig.after("1m").see("deep", "a", "b")).contains("trigger pager b");
    }

    @Test
    void onlyTheNewestPageOfAnAlertReminds() {
        Rig rig = new Rig("- {name: deep, who: [pager], repeat: 1h}");
        rig.see("deep", "a:warning");
        rig.after("10m").see("deep", "a");
        String critical = rig.sent().dedupKey();

        assertThat(rig.after("59m").see("deep", "a")).isEmpty();
        assertThat(rig.after("1m").tick()).containsExactly("reminder pager a");
        assertThat(rig.sent().dedupKey()).isEqualTo(critical);
    }

    @Test
    void aRiseDoesNotPutOffAnEscalation() {
        Rig rig = new Rig(ESCALATING);
        rig.see("deep", "a:warning");
        rig.after("20m").see("deep", "a");

        assertThat(rig.after("10m").tickAndRecheck()).containsExactly("trigger backup a");
    }

    @Test
    void aRiseAfterAnAcknowledgementGivesOnCallTheWholeTimeAgain() {
        Rig rig = new Rig(ESCALATING);
        rig.see("deep", "a:warning");
        rig.acknowledge("deep", "a");

        assertThat(rig.after("1h").see("deep", "a")).containsExactly("trigger pager a");
        assertThat(rig.after("29m").tick()).isEmpty();
        assertThat(rig.after("1m").tickAndRecheck()).containsExactly("trigger backup a");
    }

    @Test
    void newRowsUndoTheAcknowledgementOfAnEventThatMustBeSeen() {
        Rig rig = new Rig("- {name: deep, who: [pager], what: {sql: depth > 10}, until: acknowledged}");
        rig.see("deep", "a:critical:1");
        assertThat(rig.after("1m").see("deep", "a:critical:2")).containsExactly("update pager a");
        rig.acknowledge("deep", "a");

        assertThat(rig.after("1m").see("deep", "a:critical:3")).containsExactly("trigger pager a", "resolve pager a");
        assertThat(rig.after("1m").see("deep")).isEmpty();
        assertThat(rig.acknowledge("deep", "a")).containsExactly("resolve pager a");
    }

    @Test
    void newRowsLeaveAnOrdinaryAcknowledgementStanding() {
        Rig rig = new Rig("- {name: deep, who: [pager], what: {sql: depth > 10}}");
        rig.see("deep", "a:critical:1");
        rig.acknowledge("deep", "a");

        assertThat(rig.after("1m").see("deep", "a:critical:2")).containsExactly("update pager a");
    }

    @Test
    void aBreachThatIsStillPendingCannotBeAcknowledgedAway() {
        Rig rig = new Rig("- {name: deep, who: [pager], for: 10m}");
        rig.see("deep", "a");
        rig.after("10m").see("deep", "a", "b");

        assertThat(acknowledgeAll(rig)).containsExactly("name=a");
        assertThat(acknowledgeAll(rig)).isEmpty();
        assertThat(rig.after("10m").see("deep", "a", "b")).containsExactly("trigger pager b");
    }

    @Test
    void aMonitorThatComesBackPagesAgainEvenAtTheSameInstant() {
        String deep = "- {name: deep, who: [pager]}";
        Rig rig = new Rig(deep);
        rig.see("deep", "a");
        rig.reload("- {name: other, which: {table: others}, who: [pager]}");
        rig.reload(deep);

        assertThat(rig.see("deep", "a")).containsExactly("trigger pager a");
    }

    @Test
    void aRetryOfAFailedInstantIsJudged() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        rig.record(rig.failed("deep", false));

        assertThat(rig.record(rig.failed("deep", false))).isEmpty();
        assertThat(rig.see("deep", "a")).containsExactly("trigger pager a");
    }

    private static List<String> acknowledgeAll(Rig rig) {
        List<Alert> chosen = new ArrayList<>();
        rig.step(machine -> chosen.addAll(machine.acknowledge(Selector.of("deep"), "on-call")));
        return chosen.stream().map(alert -> alert.key().toString()).toList();
    }
}
